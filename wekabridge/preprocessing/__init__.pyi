from ._filtering import apply_filters as apply_filters, load_without_class as load_without_class
from ._printed import NUMBER as NUMBER, as_number as as_number, printed_values as printed_values
from ._select import (
    checked_again as checked_again,
    select_attributes as select_attributes,
)
from ._selection import (
    Selection as Selection,
    ranking_plot as ranking_plot,
    relation_of as relation_of,
)
