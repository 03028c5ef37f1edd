from . import metrics as metrics, statistics as statistics
from ._errors import (
    InputError as InputError,
    WekaBridgeError as WekaBridgeError,
    WekaBridgeWarning as WekaBridgeWarning,
)
from ._version import __version__ as __version__
from .checks import (
    CrossCheck as CrossCheck,
    Replay as Replay,
    SideBySide as SideBySide,
    crosscheck as crosscheck,
    replay as replay,
    side_by_side as side_by_side,
)
from .comparison import (
    Comparison as Comparison,
    compare as compare,
    open_store as open_store,
    read_results as read_results,
    run_study as run_study,
)
from .data import Dataset as Dataset
from .decisions import (
    Choice as Choice,
    Explanation as Explanation,
    assess as assess,
    choose as choose,
    explain as explain,
)
from .estimators import (
    ADASYN as ADASYN,
    SMOTE as SMOTE,
    AdaBoostM1 as AdaBoostM1,
    AdaC2 as AdaC2,
    AttributeSelector as AttributeSelector,
    BalancedRandomForest as BalancedRandomForest,
    BorderlineSMOTE as BorderlineSMOTE,
    Card as Card,
    ClassBalancer as ClassBalancer,
    CostSensitiveClassifier as CostSensitiveClassifier,
    EasyEnsemble as EasyEnsemble,
    EditedNeighbours as EditedNeighbours,
    FilteredClassifier as FilteredClassifier,
    ForwardInTime as ForwardInTime,
    InfoGainSelector as InfoGainSelector,
    NearMiss as NearMiss,
    NeighbourhoodCleaning as NeighbourhoodCleaning,
    OneSidedSelection as OneSidedSelection,
    PositiveOnlyClassifier as PositiveOnlyClassifier,
    Remedy as Remedy,
    Resample as Resample,
    RUSBoost as RUSBoost,
    SMOTEBagging as SMOTEBagging,
    SMOTEBoost as SMOTEBoost,
    SMOTEUnderSampler as SMOTEUnderSampler,
    SpreadSubsample as SpreadSubsample,
    ThresholdClassifier as ThresholdClassifier,
    TomekLinks as TomekLinks,
    UnderBagging as UnderBagging,
    Vote as Vote,
    WekaClassifier as WekaClassifier,
    WekaClusterer as WekaClusterer,
    WekaFilter as WekaFilter,
    WekaKFold as WekaKFold,
    WekaRegressor as WekaRegressor,
    WekaSampler as WekaSampler,
    load_model as load_model,
)
from .evaluation import (
    Evaluation as Evaluation,
    LearningCurve as LearningCurve,
    RegressionEvaluation as RegressionEvaluation,
    Sweep as Sweep,
    evaluate as evaluate,
    learning_curve as learning_curve,
    sweep as sweep,
)
from .imbalance import Profile as Profile, profile as profile
from .io import load as load
from .jvm import class_path as class_path, configure as configure
from .metrics import Predictions as Predictions
from .preprocessing import (
    Selection as Selection,
    apply_filters as apply_filters,
    select_attributes as select_attributes,
)
