from ._counterparts import SideBySide as SideBySide, side_by_side as side_by_side
from ._crosscheck import crosscheck as crosscheck
from ._crosscheck_result import CrossCheck as CrossCheck
from ._readers import second_opinions as second_opinions
from ._replay.replay import replay as replay
from ._replay.result import Replay as Replay
from ._replay.result_text import read_result as read_result
