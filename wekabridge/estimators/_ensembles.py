"""The ensembles for imbalanced classes. Their loops are in our Weka plugin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from wekabridge._types import Label, ModelLike, Options, Seed
from wekabridge.estimators._base import seed_from, with_parameters
from wekabridge.estimators._classifiers import BaseWekaClassifier
from wekabridge.jvm import Scheme, SchemeKind
from wekabridge.schemes import TrainingRows, aimed, ensemble


class _Ensemble(BaseWekaClassifier):
    _member: ClassVar[dict[str, SchemeKind]] = {"estimator": "classifier"}
    #: Its class in our plugin, and the flag of each parameter that not all ensembles have.
    _java_name: ClassVar[str]
    _flags: ClassVar[dict[str, str]] = {}

    n_estimators: int
    ratio: float
    random_state: Any

    def _describe(self, rows: TrainingRows) -> Scheme:
        base = self._members("estimator")[0]._scheme(rows.with_new_weights())
        scheme = aimed(ensemble(self._java_name, base), rows).with_option(
            "S", seed_from(self.random_state)
        )
        return with_parameters(scheme, self, {"n_estimators": "I", "ratio": "R", **self._flags})


class RUSBoost(_Ensemble):
    """Boosting in which each round learns from the minority and a random part of the majority.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=10
        The most rounds of boosting.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    It boosts by AdaBoost.M2, as the paper does. imbalanced-learn's RUSBoostClassifier boosts by
    SAMME, and by default over 50 stumps.

    References
    ----------
    Seiffert, Khoshgoftaar, Van Hulse and Napolitano (2010). "RUSBoost: A Hybrid Approach to
    Alleviating Class Imbalance". IEEE Transactions on Systems, Man, and Cybernetics A, 40(1).

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.RUSBoost(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "RUSBoost"

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 10,
        *,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class SMOTEBoost(_Ensemble):
    """Boosting in which each round also learns from fresh SMOTE rows.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=10
        The most rounds of boosting.
    k_neighbors : int, default=5
        The number of SMOTE's nearest neighbours.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    The new rows have the average weight, and are dropped after their round. imbalanced-learn
    has no SMOTEBoost.

    References
    ----------
    Chawla, Lazarevic, Hall and Bowyer (2003). "SMOTEBoost: Improving Prediction of the Minority
    Class in Boosting". Knowledge Discovery in Databases: PKDD.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.SMOTEBoost(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "SMOTEBoost"
    _flags: ClassVar[dict[str, str]] = {"k_neighbors": "K"}

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 10,
        *,
        k_neighbors: int = 5,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class AdaC2(_Ensemble):
    """Boosting in which each round also multiplies a row's weight by the cost of its class.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=10
        The most rounds of boosting.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    The positive class costs 1, and each larger class the positive class's size over its own,
    divided by ``ratio``. imbalanced-learn has no AdaC2.

    References
    ----------
    Sun, Kamel, Wong and Wang (2007). "Cost-sensitive boosting for classification of imbalanced
    data". Pattern Recognition, 40(12).

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.AdaC2(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "AdaC2"

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 10,
        *,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class UnderBagging(_Ensemble):
    """A vote of members that each learn from the minority and as many random majority rows.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=10
        The number of members.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    Each member votes for one class, with its confidence. imbalanced-learn's
    BalancedBaggingClassifier draws a bootstrap first, and averages probabilities.

    References
    ----------
    Barandela, Valdovinos and Sánchez (2003). "New Applications of Ensembles of Classifiers".
    Pattern Analysis and Applications, 6(3).

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.UnderBagging(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "UnderBagging"

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 10,
        *,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class SMOTEBagging(_Ensemble):
    """A vote of members that each learn from a bootstrap that copies and SMOTE have balanced.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=10
        The number of members.
    k_neighbors : int, default=5
        The number of SMOTE's nearest neighbours.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    The share of copies rises evenly to 100% over the members. imbalanced-learn's
    BalancedBaggingClassifier with SMOTE uses SMOTE alone for every member.

    References
    ----------
    Wang and Yao (2009). "Diversity Analysis on Imbalanced Data Sets by Using Ensemble Models".
    IEEE Symposium on Computational Intelligence and Data Mining.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.SMOTEBagging(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "SMOTEBagging"
    _flags: ClassVar[dict[str, str]] = {"k_neighbors": "K"}

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 10,
        *,
        k_neighbors: int = 5,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class EasyEnsemble(_Ensemble):
    """Several balanced under-samples, each of them boosted, with one vote over all their rounds.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    n_estimators : int, default=4
        The number of samples.
    n_rounds : int, default=10
        The most rounds of boosting on each sample.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    imbalanced-learn's EasyEnsembleClassifier has 10 samples of 50 stumps by default, and
    averages the probabilities of the samples.

    References
    ----------
    Liu, Wu and Zhou (2009). "Exploratory Undersampling for Class-Imbalance Learning". IEEE
    Transactions on Systems, Man, and Cybernetics B, 39(2).

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.EasyEnsemble(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "EasyEnsemble"
    _flags: ClassVar[dict[str, str]] = {"n_rounds": "B"}

    def __init__(
        self,
        estimator: ModelLike = "J48",
        n_estimators: int = 4,
        *,
        n_rounds: int = 10,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.n_rounds = n_rounds
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes


class BalancedRandomForest(_Ensemble):
    """A random forest whose trees each learn from equally many rows of every class.

    Parameters
    ----------
    estimator : str or Weka estimator, default="RandomTree"
        The base classifier.
    n_estimators : int, default=100
        The number of trees.
    ratio : float, default=1.0
        The size of the positive class over that of the largest, as a member sees them.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    Weka's RandomTree draws log2(columns) + 1 columns at each node, where imbalanced-learn's
    BalancedRandomForestClassifier draws their square root.

    References
    ----------
    Chen, Liaw and Breiman (2004). "Using Random Forest to Learn Imbalanced Data". Technical
    Report 666, University of California, Berkeley.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate(wb.BalancedRandomForest(n_estimators=4), "credit-g", folds=2)
    >>> bool(result.per_class.recall["bad"] > 0.45)
    True
    """

    _java_name = "BalancedRandomForest"

    def __init__(
        self,
        estimator: ModelLike = "RandomTree",
        n_estimators: int = 100,
        *,
        ratio: float = 1.0,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.ratio = ratio
        self.random_state = random_state
        self.options = options
        self.classes = classes
