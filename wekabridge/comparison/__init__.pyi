from ._compare import Interrupted as Interrupted, compare as compare, open_store as open_store
from ._comparison import (
    Comparison as Comparison,
    results_of as results_of,
    save_folds as save_folds,
)
from ._finding import Finding as Finding, finding_of as finding_of
from ._names import distinctly_named as distinctly_named, pairings as pairings
from ._read_results import read_results as read_results
from ._study import Study as Study, run_study as run_study
