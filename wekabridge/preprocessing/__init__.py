"""The Explorer's work on whole data sets: filters, and the selection of attributes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
