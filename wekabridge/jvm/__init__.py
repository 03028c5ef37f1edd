"""The only code that touches Java: start-up, schemes, transfer, learning and errors."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
