"""Finding what lets a model score well in a test without having learned anything of use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
