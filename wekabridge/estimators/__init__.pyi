from ._base import WekaEstimator, written_schemes
from ._classifiers import WekaClassifier, load_model, recipe_of
from ._meta import AdaBoostM1, CostSensitiveClassifier, FilteredClassifier, Vote
from ._positive_only import PositiveOnlyClassifier
from ._samplers import (
    ClassBalancer,
    EditedNeighbours,
    Resample,
    SpreadSubsample,
    TomekLinks,
    WekaSampler,
)
from ._smote import SMOTE, SMOTEUnderSampler, with_smote_percentage
from ._splitter import WekaKFold
from ._transformers import InfoGainSelector, WekaFilter

__all__ = [
    "SMOTE",
    "AdaBoostM1",
    "ClassBalancer",
    "CostSensitiveClassifier",
    "EditedNeighbours",
    "FilteredClassifier",
    "InfoGainSelector",
    "PositiveOnlyClassifier",
    "Resample",
    "SMOTEUnderSampler",
    "SpreadSubsample",
    "TomekLinks",
    "Vote",
    "WekaClassifier",
    "WekaEstimator",
    "WekaFilter",
    "WekaKFold",
    "WekaSampler",
    "load_model",
    "recipe_of",
    "with_smote_percentage",
    "written_schemes",
]
