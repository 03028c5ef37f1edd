from ._base import WekaEstimator as WekaEstimator, written_schemes as written_schemes
from ._card import Card as Card
from ._classifiers import WekaClassifier as WekaClassifier, declared_scores as declared_scores
from ._clusterer import WekaClusterer as WekaClusterer
from ._directed import (
    ADASYN as ADASYN,
    BorderlineSMOTE as BorderlineSMOTE,
    NearMiss as NearMiss,
    NeighbourhoodCleaning as NeighbourhoodCleaning,
    OneSidedSelection as OneSidedSelection,
)
from ._ensembles import (
    AdaC2 as AdaC2,
    BalancedRandomForest as BalancedRandomForest,
    EasyEnsemble as EasyEnsemble,
    RUSBoost as RUSBoost,
    SMOTEBagging as SMOTEBagging,
    SMOTEBoost as SMOTEBoost,
    UnderBagging as UnderBagging,
)
from ._filters import WekaFilter as WekaFilter
from ._in_folds import (
    bound_to_task as bound_to_task,
    copy_for_fold as copy_for_fold,
    gives_columns_to_weka as gives_columns_to_weka,
    recipe_of as recipe_of,
    schemes_in as schemes_in,
    score_only_once as score_only_once,
    weka_classifier_in as weka_classifier_in,
)
from ._in_use import in_fold as in_fold, record_decisions as record_decisions
from ._meta import (
    AdaBoostM1 as AdaBoostM1,
    CostSensitiveClassifier as CostSensitiveClassifier,
    FilteredClassifier as FilteredClassifier,
    Vote as Vote,
)
from ._parts import (
    is_search as is_search,
    keep_class_to_grow as keep_class_to_grow,
    named_positive as named_positive,
    parts_of as parts_of,
    steps_of as steps_of,
    weight_route as weight_route,
)
from ._positive_only import PositiveOnlyClassifier as PositiveOnlyClassifier
from ._rebalancing import (
    is_rebalanced as is_rebalanced,
)
from ._regressor import WekaRegressor as WekaRegressor
from ._remedy import Remedy as Remedy
from ._samplers import (
    ClassBalancer as ClassBalancer,
    EditedNeighbours as EditedNeighbours,
    Resample as Resample,
    SpreadSubsample as SpreadSubsample,
    TomekLinks as TomekLinks,
    WekaSampler as WekaSampler,
)
from ._selectors import AttributeSelector as AttributeSelector, InfoGainSelector as InfoGainSelector
from ._smote import (
    SMOTE as SMOTE,
    SMOTEUnderSampler as SMOTEUnderSampler,
    with_smote_percentage as with_smote_percentage,
)
from ._splitter import ForwardInTime as ForwardInTime, WekaKFold as WekaKFold
from ._stored import (
    decided_classes as decided_classes,
    estimator_of as estimator_of,
    is_fitted as is_fitted,
    load_model as load_model,
    model_in as model_in,
)
from ._threshold import InnerFolds as InnerFolds, ThresholdClassifier as ThresholdClassifier
