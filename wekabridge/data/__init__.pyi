from ._align import (
    align as align,
    check_columns as check_columns,
    with_blank_class as with_blank_class,
)
from ._attribute import (
    DEFAULT_DATE_FORMAT as DEFAULT_DATE_FORMAT,
    EXACT_DATE_FORMAT as EXACT_DATE_FORMAT,
    LABEL_GAPS as LABEL_GAPS,
    LARGEST_EXACT_INTEGER as LARGEST_EXACT_INTEGER,
    MISSING_BYTES as MISSING_BYTES,
    Attribute as Attribute,
    Kind as Kind,
    find_label as find_label,
    label_text as label_text,
    nominal as nominal,
)
from ._cells import (
    map_columns as map_columns,
    read_anew as read_anew,
    stated_kinds as stated_kinds,
    typed_columns as typed_columns,
    with_findings as with_findings,
)
from ._class_column import (
    choose_class as choose_class,
    with_chosen_class as with_chosen_class,
    with_class_as_labels as with_class_as_labels,
    with_class_as_quantity as with_class_as_quantity,
    with_doubt_to_settle as with_doubt_to_settle,
)
from ._containers import as_pandas as as_pandas, like as like
from ._dataset import (
    Dataset as Dataset,
    Partitions as Partitions,
    class_attribute as class_attribute,
    class_codes as class_codes,
    class_count as class_count,
    class_counts as class_counts,
    class_index as class_index,
    column_cells as column_cells,
    column_names as column_names,
    content_digest as content_digest,
    dense_mask as dense_mask,
    feature_columns as feature_columns,
    find_column as find_column,
    has_numeric_class as has_numeric_class,
    is_weighted as is_weighted,
    origin_of as origin_of,
    with_columns as with_columns,
    with_origin as with_origin,
    with_target as with_target,
)
from ._date_patterns import DatePattern as DatePattern
from ._drift import Drift as Drift, drift_of as drift_of
from ._frame_cells import (
    read_frame_cells as read_frame_cells,
    with_measurements as with_measurements,
)
from ._frames import (
    checked_frame as checked_frame,
    features_from as features_from,
    to_frame as to_frame,
    to_series as to_series,
)
from ._infinities import without_infinities as without_infinities
from ._keys import row_hashes as row_hashes, stems_of as stems_of
from ._kinds import (
    NONZERO_LABELS as NONZERO_LABELS,
    check_learnable as check_learnable,
    chosen_kinds as chosen_kinds,
    has_numbered_labels as has_numbered_labels,
    looks_like_prose as looks_like_prose,
    retyped as retyped,
    with_nominal_class as with_nominal_class,
    with_numeric_class as with_numeric_class,
    with_sorted_labels as with_sorted_labels,
)
from ._labels import MeaningOfNA as MeaningOfNA, na_fits_in as na_fits_in
from ._liac import from_liac as from_liac
from ._losses import (
    names_of as names_of,
    refuse_relational as refuse_relational,
    warn_of_losses as warn_of_losses,
)
from ._memory import (
    memory_of as memory_of,
    options_like as options_like,
    with_memory as with_memory,
)
from ._notes import (
    advice_on_infinities as advice_on_infinities,
    column_notes as column_notes,
    infinite_columns as infinite_columns,
    mentioning_infinities as mentioning_infinities,
    refuse as refuse,
    sentences_of as sentences_of,
    without_notes as without_notes,
)
from ._one_hot import one_hot as one_hot
from ._origin import ColumnNote as ColumnNote
from ._partitions import (
    changed_with_partitions as changed_with_partitions,
    partitions_of as partitions_of,
    stacked_rows as stacked_rows,
    with_partitions as with_partitions,
)
from ._read_options import (
    READ_OPTIONS as READ_OPTIONS,
    ReadOptions as ReadOptions,
    flag_of as flag_of,
)
from ._resampled import (
    remember_resampled as remember_resampled,
    with_resampling_recorded as with_resampling_recorded,
)
from ._subsets import (
    select_columns as select_columns,
    stack_rows as stack_rows,
    take_rows as take_rows,
    with_class_column as with_class_column,
    with_weights as with_weights,
    without_columns as without_columns,
)
from ._summaries import (
    ColumnSummary as ColumnSummary,
    cell_text as cell_text,
    sample_of as sample_of,
    summaries_of as summaries_of,
    typical_row as typical_row,
)
from ._summary_rows import data_rows as data_rows
from ._texts import NUMBER_GAPS as NUMBER_GAPS, TextColumn as TextColumn, is_number as is_number
from ._unsettled import Unsettled as Unsettled, target_flag as target_flag, type_flag as type_flag
