"""Checking results against Weka and scikit-learn: crosscheck, side_by_side and replay."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
