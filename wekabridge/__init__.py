"""Weka from Python for imbalanced data, with Weka's metrics cross-checked.

The names in ``__all__`` and those of ``wekabridge.metrics`` are the public interface. Each is
imported at first use, so ``import wekabridge`` loads neither Java, pandas nor scikit-learn.
"""

import sys

import lazy_loader

from wekabridge._migrations import MovedModules

sys.meta_path.append(MovedModules())

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
