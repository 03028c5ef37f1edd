from ._columns import Column as Column, column_named as column_named, row_values as row_values
from ._design import Design as Design, DesignSummary as DesignSummary, WekaMode as WekaMode
from ._groups import group_folds as group_folds
from ._inner import (
    INNER_FOLDS as INNER_FOLDS,
    inner_splits as inner_splits,
    splits_within as splits_within,
)
from ._request import (
    FOLD_WORDS as FOLD_WORDS,
    DesignRequest as DesignRequest,
    FileToTest as FileToTest,
)
from ._time import forward_folds as forward_folds
from ._weka_modes import checked_folds as checked_folds
