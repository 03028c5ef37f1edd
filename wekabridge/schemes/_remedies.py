"""The table of remedies. Each is a recipe over a base, resolved on each fold's training rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wekabridge._errors import InputError, unknown
from wekabridge.data import advice_on_infinities, class_counts, infinite_columns, names_of
from wekabridge.jvm import Scheme, our_class, our_filter, parse, short_name
from wekabridge.metrics import cost_columns, cost_matrix
from wekabridge.schemes._combining import (
    boosted,
    chained,
    ensemble,
    filtered,
    voting,
    with_numeric_dates,
)
from wekabridge.schemes._costs import cost_sensitive
from wekabridge.schemes._rows import Recipe, TrainingRows
from wekabridge.schemes._samplers import CLASS_BALANCER, RESAMPLE, SAMPLERS
from wekabridge.schemes._sampling import (
    aimed,
    levelled,
    must_count_rows,
    smote,
    smote_and_cut,
    smote_to_ratio,
    spread_subsample,
)
from wekabridge.schemes._text import reads_text

BASELINE = "Baseline"
_MOST_SMOTE_PERCENT = 500


class Inapplicable(InputError):
    """This remedy makes no sense for this data."""


@contextmanager
def naming_remedy(name: str | None) -> Iterator[None]:
    """Outside a comparison's table, the bare reason would not say what it is about."""
    try:
        yield
    except Inapplicable as reason:
        raise Inapplicable(f"The remedy {name} does not apply here: {reason}.") from None


#: From the index of the positive class and the training rows to the filters that sample them.
Filters = Callable[[int, TrainingRows], list[Scheme]]


class RemedyRow(NamedTuple):
    #: From the base, the costs and the training rows.
    recipe: Callable[[Recipe, Any, TrainingRows], Scheme]
    about: str
    #: None for a remedy that does more than sample the rows.
    filters: Filters | None = None
    #: Its names in imbalanced-learn, where they differ.
    aliases: tuple[str, ...] = ()
    uses_costs: bool = False


def _unaided(base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    return base(rows)


def _boosted(base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    return boosted(base(rows.with_new_weights(may_resample=False)))


def _reweighted(base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    positive, sizes = rows.class_to_help(), rows.sizes
    if costs is None:
        if not sizes[positive]:
            raise Inapplicable("a training fold has no row of the positive class")
        costs = {rows.classes[positive]: sizes.max() / sizes[positive]}
    elif len(sizes) > 2 and cost_columns(cost_matrix(costs, rows.classes, sizes, rows.table)):
        raise Inapplicable("Weka reweights by costs from a column only for two classes")
    return cost_sensitive(base(rows.with_new_weights(may_resample=False)), costs, rows)


def _voted(base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    _require_no_text(base, rows)
    if infinite := infinite_columns(rows.table):
        raise Inapplicable(f"its NaiveBayes needs finite numbers. {advice_on_infinities(infinite)}")
    bayes = parse("NaiveBayes", "classifier")
    if names_of(rows.table, "date"):  # which it cannot read
        bayes = with_numeric_dates(bayes)
    return voting([base(rows), bayes, parse("IBk", "classifier")])


def _require_no_text(base: Recipe, rows: TrainingRows) -> None:
    if names_of(rows.table, "string") and reads_text(base(rows)):
        raise Inapplicable("the base reads the text itself, and this remedy needs word counts")


def _in_ensemble(name: str, base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    return aimed(ensemble(name, base(rows.with_new_weights())), rows)


def _in_smote_ensemble(name: str, base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    _require_no_text(base, rows)
    return _in_ensemble(name, base, costs, rows)


def _balanced_forest(base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    return aimed(ensemble("BalancedRandomForest", parse("RandomTree", "classifier")), rows)


def _require_a_minority(positive: int, rows: TrainingRows) -> None:
    counts = class_counts(rows.table)
    if counts[positive] == np.max(counts):
        raise Inapplicable("the positive class is already as large as any other")


def _require_rows_for_smote(positive: int, rows: TrainingRows) -> None:
    if rows.counts[positive] < 2:
        raise Inapplicable("SMOTE needs two rows of the positive class in every training fold")
    weights = rows.table.weights[rows.table.weights > 0]
    if weights[0] != 1 and (weights == weights[0]).all():
        raise Inapplicable(f"every row weighs {weights[0]:g}, and SMOTE's new rows would weigh 1")


def _raised(
    positive: int, rows: TrainingRows, most: float | None = _MOST_SMOTE_PERCENT
) -> list[Scheme]:
    _require_a_minority(positive, rows)
    _require_rows_for_smote(positive, rows)
    if must_count_rows(rows, positive):
        return [smote_to_ratio(rows, positive, 1, most)]
    percentage = rows.percentage_to_reach(positive, int(rows.counts.max()))
    return [smote(rows, positive, min(percentage, most or percentage))]


def _raised_and_cut(positive: int, rows: TrainingRows) -> list[Scheme]:
    _require_rows_for_smote(positive, rows)
    return smote_and_cut(rows, positive, percentage=100, ratio=1)


def _raised_and_cleaned(cleaner: str, positive: int, rows: TrainingRows) -> list[Scheme]:
    return [*_raised(positive, rows, None), Scheme(our_filter(cleaner), ("-A",))]


def _copied(positive: int, rows: TrainingRows) -> list[Scheme]:
    counts = rows.counts[rows.counts > 0]
    # Weka's filter would level a stray class too, and take unlabelled rows for the first class.
    if rows.class_to_match() is not None or rows.has_unlabelled:
        return [levelled(rows, counts.max())]
    percentage = round(100 * len(counts) * counts.max() / counts.sum(), 4)
    return [Scheme(RESAMPLE).with_option("Z", float(percentage)).with_option("B", 1)]


def _cut(positive: int, rows: TrainingRows) -> list[Scheme]:
    return [spread_subsample(rows, 1)]


def _one_filter(name: str, positive: int, rows: TrainingRows) -> list[Scheme]:
    _require_a_minority(positive, rows)
    filter, sampler = Scheme(our_class(name)), SAMPLERS[name]
    flag = sampler.class_flag
    steps = [aimed(filter, rows) if flag is None else filter.with_option(flag, positive + 1)]
    weights = rows.table.weights[rows.table.weights > 0]
    # These filters level the numbers of rows, whatever they weigh.
    if sampler.effect != "cleans" and np.ptp(weights) and np.count_nonzero(rows.counts) == 2:
        steps.append(Scheme(CLASS_BALANCER))
    return steps


def _sampled(filters: Filters, base: Recipe, costs: Any, rows: TrainingRows) -> Scheme:
    _require_no_text(base, rows)
    steps = filters(rows.class_to_help(), rows)
    return filtered(base(rows.after(chained(steps))), *steps, weighted=rows.may_have_weights)


def _sampling(filters: Filters, about: str, *aliases: str) -> RemedyRow:
    return RemedyRow(partial(_sampled, filters), about, filters, aliases)


#: The remedies that compare runs unless it is told otherwise.
STANDARD_REMEDIES = {
    BASELINE: RemedyRow(_unaided, "The base alone."),
    "AdaBoostM1": RemedyRow(_boosted, "Ten rounds of boosting."),
    "CostSensitive": RemedyRow(
        _reweighted, "Reweights the rows by the costs, or by the class sizes.", uses_costs=True
    ),
    "Vote": RemedyRow(_voted, "The mean score of the base, NaiveBayes and IBk."),
    "SMOTE": _sampling(_raised, "Adds positive rows until the classes are equal, or up to 500%."),
    "SMOTE + under-sampling": _sampling(
        _raised_and_cut, "Doubles the positive rows, and cuts the majority to as many."
    ),
}
REMEDIES = {
    **STANDARD_REMEDIES,
    "RUSBoost": RemedyRow(
        partial(_in_ensemble, "RUSBoost"), "Boosting with under-sampling in each round."
    ),
    "SMOTEBoost": RemedyRow(
        partial(_in_smote_ensemble, "SMOTEBoost"), "Boosting with SMOTE in each round."
    ),
    "AdaC2": RemedyRow(partial(_in_ensemble, "AdaC2"), "Boosting with a cost for each class."),
    "UnderBagging": RemedyRow(partial(_in_ensemble, "UnderBagging"), "Bagging of under-samples."),
    "SMOTEBagging": RemedyRow(
        partial(_in_smote_ensemble, "SMOTEBagging"), "Bagging with copies and SMOTE rows."
    ),
    "EasyEnsemble": RemedyRow(
        partial(_in_ensemble, "EasyEnsemble"), "Four under-samples, each of them boosted."
    ),
    "BalancedRandomForest": RemedyRow(
        _balanced_forest, "100 random trees on balanced samples, whatever the base."
    ),
    "Random over-sampling": _sampling(
        _copied,
        "Draws as many rows of each class as the largest has, with replacement.",
        "RandomOverSampler",
    ),
    "Random under-sampling": _sampling(
        _cut, "Cuts each class at random to the size of the positive one.", "RandomUnderSampler"
    ),
    **{
        short_name(name): _sampling(partial(_one_filter, name), sampler.remedy)
        for name, sampler in SAMPLERS.items()
        if sampler.remedy
    },
    "SMOTE + Tomek links": _sampling(
        partial(_raised_and_cleaned, "TomekLinks"),
        "Makes the classes equal, and drops both rows of each Tomek link.",
        "SMOTETomek",
    ),
    "SMOTE + edited neighbours": _sampling(
        partial(_raised_and_cleaned, "EditedNeighbours"),
        "Makes the classes equal, and drops rows that lie near another class.",
        "SMOTEENN",
    ),
}


def find_remedy(text: str) -> str | None:
    """A remedy's name, however its letter case, blanks and hyphens were typed."""

    def folded(name: str) -> str:
        return re.sub(r"[\W_]", "", name.casefold()).replace("neighbour", "neighbor")

    spellings = {folded(s): name for name, row in REMEDIES.items() for s in (name, *row.aliases)}
    return spellings.get(folded(str(text)))


def remedy_named(text: str) -> str:
    if (name := find_remedy(text)) is None:
        raise unknown("remedy", text, REMEDIES)
    return name


def remedy_recipe(name: str, base: Recipe, costs: Any = None) -> Recipe:
    """The remedy helps the positive class of the rows that it is given."""
    return partial(REMEDIES[name].recipe, base, costs)
