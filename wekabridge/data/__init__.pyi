from ._align import align as align, with_blank_class as with_blank_class
from ._arff.tokens import format_number as format_number
from ._attribute import (
    MISSING_BYTES as MISSING_BYTES,
    Attribute as Attribute,
    Kind as Kind,
    find_label as find_label,
    label_text as label_text,
    nominal as nominal,
)
from ._containers import as_pandas as as_pandas, like as like
from ._dataset import (
    Dataset as Dataset,
    class_attribute as class_attribute,
    class_codes as class_codes,
    class_counts as class_counts,
    class_index as class_index,
    column_cells as column_cells,
    column_names as column_names,
    content_digest as content_digest,
    dense_mask as dense_mask,
    feature_columns as feature_columns,
    find_column as find_column,
    is_weighted as is_weighted,
    reading_of as reading_of,
    with_columns as with_columns,
    with_target as with_target,
)
from ._doubts import (
    advice_on_infinities as advice_on_infinities,
    identifier_names as identifier_names,
    infinite_columns as infinite_columns,
    mentioning_infinities as mentioning_infinities,
    standing_findings as standing_findings,
    without_columns as without_columns,
    without_findings as without_findings,
    without_identifiers as without_identifiers,
)
from ._findings import announce as announce, findings_text as findings_text
from ._formats import check_destination as check_destination, format_of as format_of, read as read
from ._frames import (
    features_from as features_from,
    to_frame as to_frame,
    to_series as to_series,
    with_weights as with_weights,
)
from ._kinds import (
    check_classifiable as check_classifiable,
    retyped as retyped,
    with_nominal_class as with_nominal_class,
)
from ._liac import from_liac as from_liac
from ._limits import check_inflation as check_inflation, open_inflated as open_inflated
from ._loading import (
    display_name as display_name,
    load as load,
    load_like as load_like,
    load_with as load_with,
    warn_of_idle_options as warn_of_idle_options,
)
from ._losses import guard_formula as guard_formula, names_of as names_of
from ._memory import memory_of as memory_of, with_memory as with_memory
from ._one_hot import one_hot as one_hot
from ._partitions import (
    Partitions as Partitions,
    changed_with_partitions as changed_with_partitions,
    partitions_of as partitions_of,
)
from ._plain_frames import columns_as_typed as columns_as_typed, read_frame as read_frame
from ._rendering import Texts as Texts, dense_lines as dense_lines
from ._resampled import remember_resampled as remember_resampled
from ._samples import SAMPLE_NAMES as SAMPLE_NAMES, wrapper_jars as wrapper_jars
from ._sources import data_sources as data_sources, holds_data_sets as holds_data_sets
from ._subsets import (
    select_columns as select_columns,
    take_rows as take_rows,
    with_class_column as with_class_column,
)
from ._tables.options import ReadOptions as ReadOptions
from ._tables.writer import field as field
