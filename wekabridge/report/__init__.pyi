from ._cost_blocks import (
    confusion_blocks as confusion_blocks,
    cost_matrix_blocks as cost_matrix_blocks,
)
from ._data_blocks import preview as preview
from ._document import (
    Answer as Answer,
    Block as Block,
    Code as Code,
    Contents as Contents,
    Document as Document,
    Extended as Extended,
    Folded as Folded,
    Frame as Frame,
    Heading as Heading,
    Medium as Medium,
    Paragraph as Paragraph,
    Plot as Plot,
    Slide as Slide,
    Sliders as Sliders,
    Stepper as Stepper,
    Steps as Steps,
    Table as Table,
    amount as amount,
    class_name as class_name,
    class_sentence as class_sentence,
    column_format as column_format,
    data_name as data_name,
    joined as joined,
    metric_text as metric_text,
    model_name as model_name,
    number as number,
    p_text as p_text,
    printable as printable,
    scheme_block as scheme_block,
)
from ._json import as_json as as_json, members as members
from ._model_plots import (
    bars_size as bars_size,
    plot_importances as plot_importances,
    plot_ranking as plot_ranking,
    plot_tree as plot_tree,
    tree_size as tree_size,
)
from ._numeric_plots import plot_predicted as plot_predicted, plot_residuals as plot_residuals
from ._output import (
    NOTEBOOK_FORMATS as NOTEBOOK_FORMATS,
    PAGE_FORMATS as PAGE_FORMATS,
    PLOT_FORMATS as PLOT_FORMATS,
    TABLE_FORMATS as TABLE_FORMATS,
    check_ending as check_ending,
    frame_as_csv as frame_as_csv,
    notebook_html as notebook_html,
    plain_text as plain_text,
    save_frame as save_frame,
    save_notebook as save_notebook,
    save_plots as save_plots,
    save_report as save_report,
    save_slides as save_slides,
    save_table as save_table,
)
from ._plots import (
    plot_balance as plot_balance,
    plot_confusion as plot_confusion,
    plot_cost as plot_cost,
    plot_lines as plot_lines,
    plot_overlap as plot_overlap,
    plot_precision_recall as plot_precision_recall,
    plot_roc as plot_roc,
    plot_sweep_metrics as plot_sweep_metrics,
    plot_sweep_roc as plot_sweep_roc,
    plot_thresholds as plot_thresholds,
    positive_share as positive_share,
)
from ._rank_plot import (
    plot_critical_difference as plot_critical_difference,
    rank_plot_size as rank_plot_size,
)
from ._reportable import Reportable as Reportable
from ._score_blocks import (
    gains_among as gains_among,
    gains_table as gains_table,
    ranking_blocks as ranking_blocks,
    score_tables as score_tables,
)
from ._score_plots import plot_gain as plot_gain, plot_reliability as plot_reliability
from ._style import (
    COLOURS as COLOURS,
    GREY as GREY,
    MARKERS as MARKERS,
    axes as axes,
    legend as legend,
    literal as literal,
    named_rows as named_rows,
    threshold_axis as threshold_axis,
)
from ._thresholds import spread as spread
from ._tree import TreeNode as TreeNode, folded_tree as folded_tree, tree_lines as tree_lines
