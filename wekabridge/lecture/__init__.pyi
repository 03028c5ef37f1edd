from ._course import demo_titles as demo_titles, give as give, listing as listing
from ._in_weka import Source as Source
from ._lab import write_lab as write_lab
from ._notebook import notebook_of as notebook_of
from ._slides import slides_of as slides_of
