from ._compare import Interrupted as Interrupted, compare as compare, open_store as open_store
from ._comparison import Comparison as Comparison
from ._costing import Pick as Pick
from ._elsewhere import read_results as read_results
from ._lineup import (
    check_baseline as check_baseline,
    distinctly_named as distinctly_named,
    pairings as pairings,
)
from ._plan import named_datasets as named_datasets
from ._study.study import Study as Study, run_study as run_study
from ._study.writing import write_study as write_study
from ._tables import per_fold_with_fits as per_fold_with_fits
from ._view import ComparisonView as ComparisonView
