"""The task, and testing one model on it: evaluate, sweep and learning curves."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
