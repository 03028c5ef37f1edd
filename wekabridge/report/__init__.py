"""Documents, their renderers and the plots. Nothing here knows a kind of result."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
