from ._find import (
    COPIES as COPIES,
    Leak as Leak,
    find_leaks as find_leaks,
    identifiers_to_leave_out as identifiers_to_leave_out,
    note_on_identifiers as note_on_identifiers,
)
from ._identifiers import identifiers as identifiers
from ._resampling import leaking_filters as leaking_filters
from ._rows import sets_of_copies as sets_of_copies
