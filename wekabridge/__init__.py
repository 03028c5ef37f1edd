"""Weka from Python for imbalanced data, with every figure cross-checked.

The names below and those of ``wekabridge.metrics`` are the public interface. Each is imported at
first use, so ``import wekabridge`` loads neither Java, pandas nor scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, WekaBridgeError, WekaBridgeWarning
from wekabridge._version import __version__

if TYPE_CHECKING:
    from wekabridge import metrics
    from wekabridge.data._dataset import Dataset
    from wekabridge.data._loading import load
    from wekabridge.estimators._classifiers import WekaClassifier, load_model
    from wekabridge.estimators._meta import (
        AdaBoostM1,
        CostSensitiveClassifier,
        FilteredClassifier,
        Vote,
    )
    from wekabridge.estimators._positive_only import PositiveOnlyClassifier
    from wekabridge.estimators._samplers import (
        ClassBalancer,
        EditedNeighbours,
        Resample,
        SpreadSubsample,
        TomekLinks,
        WekaSampler,
    )
    from wekabridge.estimators._smote import SMOTE, SMOTEUnderSampler
    from wekabridge.estimators._splitter import WekaKFold
    from wekabridge.estimators._transformers import InfoGainSelector, WekaFilter
    from wekabridge.experiments._checks.counterparts import SideBySide, side_by_side
    from wekabridge.experiments._checks.crosscheck import CrossCheck, crosscheck
    from wekabridge.experiments._evaluate import evaluate
    from wekabridge.experiments._evaluation import Evaluation
    from wekabridge.experiments._grid.compare import compare, open_store
    from wekabridge.experiments._grid.comparison import Comparison
    from wekabridge.experiments._replay.replay import Replay, replay
    from wekabridge.experiments._sweep import Sweep, sweep
    from wekabridge.imbalance._profile import Profile, profile
    from wekabridge.jvm._settings import class_path, configure
    from wekabridge.metrics._predictions import Predictions

_MODULES = {
    "data._dataset": ["Dataset"],
    "data._loading": ["load"],
    "estimators._classifiers": ["WekaClassifier", "load_model"],
    "estimators._meta": ["AdaBoostM1", "CostSensitiveClassifier", "FilteredClassifier", "Vote"],
    "estimators._positive_only": ["PositiveOnlyClassifier"],
    "estimators._samplers": [
        "ClassBalancer",
        "EditedNeighbours",
        "Resample",
        "SpreadSubsample",
        "TomekLinks",
        "WekaSampler",
    ],
    "estimators._smote": ["SMOTE", "SMOTEUnderSampler"],
    "estimators._splitter": ["WekaKFold"],
    "estimators._transformers": ["InfoGainSelector", "WekaFilter"],
    "experiments._checks.counterparts": ["SideBySide", "side_by_side"],
    "experiments._checks.crosscheck": ["CrossCheck", "crosscheck"],
    "experiments._evaluate": ["evaluate"],
    "experiments._evaluation": ["Evaluation"],
    "experiments._grid.compare": ["compare", "open_store"],
    "experiments._grid.comparison": ["Comparison"],
    "experiments._replay.replay": ["Replay", "replay"],
    "experiments._sweep": ["Sweep", "sweep"],
    "imbalance._profile": ["Profile", "profile"],
    "jvm._settings": ["class_path", "configure"],
    "metrics._predictions": ["Predictions"],
}

__all__ = [
    "SMOTE",
    "AdaBoostM1",
    "ClassBalancer",
    "Comparison",
    "CostSensitiveClassifier",
    "CrossCheck",
    "Dataset",
    "EditedNeighbours",
    "Evaluation",
    "FilteredClassifier",
    "InfoGainSelector",
    "InputError",
    "PositiveOnlyClassifier",
    "Predictions",
    "Profile",
    "Replay",
    "Resample",
    "SMOTEUnderSampler",
    "SideBySide",
    "SpreadSubsample",
    "Sweep",
    "TomekLinks",
    "Vote",
    "WekaBridgeError",
    "WekaBridgeWarning",
    "WekaClassifier",
    "WekaFilter",
    "WekaKFold",
    "WekaSampler",
    "__version__",
    "class_path",
    "compare",
    "configure",
    "crosscheck",
    "evaluate",
    "load",
    "load_model",
    "metrics",
    "open_store",
    "profile",
    "replay",
    "side_by_side",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return importlib.import_module("wekabridge.metrics")
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"wekabridge.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'wekabridge' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
