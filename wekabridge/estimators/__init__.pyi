from ._base import WekaEstimator, written_schemes
from ._classifiers import WekaClassifier, load_model
from ._in_folds import (
    copy_for_fold,
    declared_scores,
    is_search,
    parts_of,
    recipe_of,
    score_only_once,
    steps_of,
    weka_classifier_in,
)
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
from ._splitter import ForwardInTime, WekaKFold
from ._transformers import InfoGainSelector, WekaFilter

__all__ = [
    "SMOTE",
    "AdaBoostM1",
    "ClassBalancer",
    "CostSensitiveClassifier",
    "EditedNeighbours",
    "FilteredClassifier",
    "ForwardInTime",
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
    "copy_for_fold",
    "declared_scores",
    "is_search",
    "load_model",
    "parts_of",
    "recipe_of",
    "score_only_once",
    "steps_of",
    "weka_classifier_in",
    "with_smote_percentage",
    "written_schemes",
]
