"""Recipes that turn training rows into a Weka scheme, the remedies, and how a model is trained."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
