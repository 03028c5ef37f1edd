from ._columns import Column, row_values
from ._design import Design, DesignSummary, WekaMode
from ._groups import group_folds
from ._request import FOLD_WORDS, DesignRequest, FileToTest
from ._time import forward_folds
from ._weka_modes import checked_folds

__all__ = [
    "FOLD_WORDS",
    "Column",
    "Design",
    "DesignRequest",
    "DesignSummary",
    "FileToTest",
    "WekaMode",
    "checked_folds",
    "forward_folds",
    "group_folds",
    "row_values",
]
