"""The demos of a lecture on class imbalance. Their words are in en.toml and es.toml."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
