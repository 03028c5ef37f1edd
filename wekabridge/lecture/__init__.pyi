from ._course import demo_titles, give, handout, listing
from ._lesson import Source

__all__ = ["Source", "demo_titles", "give", "handout", "listing"]
