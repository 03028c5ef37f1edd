from ._calibration import reliability as reliability
from ._costs import (
    check_costs as check_costs,
    checked_matrix as checked_matrix,
    cost_matrix as cost_matrix,
    is_bare_matrix as is_bare_matrix,
    matrix_rows as matrix_rows,
    matrix_text as matrix_text,
    named_classes as named_classes,
    names_columns as names_columns,
    read_cost_file as read_cost_file,
)
from ._counts import (
    by_counts as by_counts,
    confusion_matrix as confusion_matrix,
    f_score as f_score,
    ratio as ratio,
    running_sum as running_sum,
    weighted_average as weighted_average,
)
from ._curves import (
    Ranking as Ranking,
    area_under as area_under,
    breakeven as breakeven,
    checked_ranking as checked_ranking,
    prc_auc as prc_auc,
    precision_recall_curve as precision_recall_curve,
    roc_auc as roc_auc,
    roc_curve as roc_curve,
)
from ._expressions import column_numbers as column_numbers, with_columns_as as with_columns_as
from ._numbers import NumericPredictions as NumericPredictions, mean_class as mean_class
from ._outcome import Outcome as Outcome
from ._own import as_metric as as_metric, make_metric as make_metric
from ._policies import (
    Policy as Policy,
    trivial_policies as trivial_policies,
)
from ._positive import (
    default_positive as default_positive,
    note_on_default_positive as note_on_default_positive,
    positive_class as positive_class,
)
from ._predictions import (
    ARRAYS as ARRAYS,
    Predictions as Predictions,
    check_finite as check_finite,
    cost_values_of as cost_values_of,
    decide as decide,
    decide_at as decide_at,
    encode_labels as encode_labels,
    predictions_on as predictions_on,
    rows_among as rows_among,
    scorable as scorable,
    take_predictions as take_predictions,
    warn_of_unscorable as warn_of_unscorable,
    with_cost_values as with_cost_values,
    with_repeats as with_repeats,
)
from ._row_costs import (
    Costs as Costs,
    RowCosts as RowCosts,
    cost_cells as cost_cells,
    cost_columns as cost_columns,
    cost_values as cost_values,
    costs_as_json as costs_as_json,
    costs_from_json as costs_from_json,
)
from ._rules import (
    Aim as Aim,
    Rule as Rule,
    check_worth_seeking as check_worth_seeking,
    implied_threshold as implied_threshold,
)
from ._scores import TOP_SHARES as TOP_SHARES, Scores as Scores, measures_of as measures_of
from ._table import (
    HEADLINE as HEADLINE,
    METRICS as METRICS,
    NUMERIC_HEADLINE as NUMERIC_HEADLINE,
    Measures as Measures,
    Metric as Metric,
    NumericMeasures as NumericMeasures,
    check_fits_class as check_fits_class,
    comparable_among as comparable_among,
    find_metric as find_metric,
    headline_among as headline_among,
    leading_among as leading_among,
    metric_named as metric_named,
    titles_of as titles_of,
)
from ._tally import LEAST_PROBABILITY as LEAST_PROBABILITY, class_sizes as class_sizes
from ._values import (
    OVERALL as OVERALL,
    TOLERANCE as TOLERANCE,
    WEIGHTED as WEIGHTED,
    Key as Key,
    MetricValues as MetricValues,
    difference as difference,
    native_values as native_values,
    numeric_values as numeric_values,
    same as same,
)
