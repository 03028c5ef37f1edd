from ._arff.tokens import format_number as format_number
from ._formats import (
    check_destination as check_destination,
    format_of as format_of,
    read as read,
    write as write,
)
from ._formulas import guard_formula as guard_formula
from ._limits import check_inflation as check_inflation, open_inflated as open_inflated
from ._loading import (
    display_name as display_name,
    load as load,
    load_like as load_like,
    load_with as load_with,
    warn_of_idle_options as warn_of_idle_options,
)
from ._plain_frames import columns_as_typed as columns_as_typed, read_frame as read_frame
from ._rendering import Texts as Texts, dense_lines as dense_lines
from ._samples import SAMPLE_NAMES as SAMPLE_NAMES, wrapper_jars as wrapper_jars
from ._sources import data_sources as data_sources, holds_data_sets as holds_data_sets
from ._tables.writer import field as field
