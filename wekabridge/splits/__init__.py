"""Test designs: which rows a model is trained on, and which it is tested on."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
