"""What a command may set for a process of its own, and the library may not."""

from __future__ import annotations

import atexit
import gc
import os
from collections.abc import Collection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.splits import DesignRequest

#: The cells of all the tables, times their folds, up to which Java's second compiler does not pay.
_MOST_CELLS = 500_000
#: IBk's work grows with the square of the rows.
_MOST_ROWS = 3000

_is_own_process = False


def take_over_process() -> None:
    global _is_own_process
    _is_own_process = True
    # Python would spend a tenth of a short run searching the imported modules for garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads would spin beside Java's. It reads this when NumPy loads.
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def expect_standard_remedies(tables: Collection[Dataset], design: DesignRequest) -> None:
    """On small tables, the standard remedies over J48 end before optimised code could pay."""
    from wekabridge.data import names_of
    from wekabridge.jvm import use_first_compiler_only

    folds = 10 if design.folds is None else design.folds
    if not (_is_own_process and isinstance(folds, int) and design.test is None):
        return
    cells = sum(len(data) * len(data.attributes) for data in tables)
    if cells * folds * design.repeats <= _MOST_CELLS and not any(
        len(data) > _MOST_ROWS or names_of(data, "string", "relational") for data in tables
    ):
        use_first_compiler_only()
        gc.disable()  # or each of Java's collections would set off a whole one of Python's
