from ._combining import ADABOOST, COST_SENSITIVE, FILTERED, chained, effort_of, filtered, voting
from ._costs import cost_sensitive, has_costs, stated_costs, with_checked_costs, with_costs
from ._remedies import REMEDIES, Inapplicable, Problem, remedy_recipe
from ._rows import Recipe, TrainingRows
from ._samplers import (
    CLASS_BALANCER,
    RESAMPLE,
    SPREAD_SUBSAMPLE,
    effect_of,
    grown_class_numbers,
    is_smote,
    names_a_class,
    works_on_rows,
)
from ._sampling import must_count_rows, smote, smote_and_cut, smote_to_ratio, subsample
from ._text import reads_text
from ._training import WEIGHTLESS_ROWS, Training, prepare, train_model
from ._written import WrittenScheme, depends_on_class_order

__all__ = [
    "ADABOOST",
    "CLASS_BALANCER",
    "COST_SENSITIVE",
    "FILTERED",
    "REMEDIES",
    "RESAMPLE",
    "SPREAD_SUBSAMPLE",
    "WEIGHTLESS_ROWS",
    "Inapplicable",
    "Problem",
    "Recipe",
    "Training",
    "TrainingRows",
    "WrittenScheme",
    "chained",
    "cost_sensitive",
    "depends_on_class_order",
    "effect_of",
    "effort_of",
    "filtered",
    "grown_class_numbers",
    "has_costs",
    "is_smote",
    "must_count_rows",
    "names_a_class",
    "prepare",
    "reads_text",
    "remedy_recipe",
    "smote",
    "smote_and_cut",
    "smote_to_ratio",
    "stated_costs",
    "subsample",
    "train_model",
    "voting",
    "with_checked_costs",
    "with_costs",
    "works_on_rows",
]
