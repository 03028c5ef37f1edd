"""How imbalanced data is, and why it is hard: ratio, overlap and disjuncts. No Java."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
