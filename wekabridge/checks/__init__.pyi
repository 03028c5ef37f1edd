from ._counterparts import SideBySide as SideBySide, side_by_side as side_by_side
from ._crosscheck import CrossCheck as CrossCheck, crosscheck as crosscheck
from ._readers import second_opinions as second_opinions
from ._replay.replay import Replay as Replay, replay as replay
from ._replay.result_text import read_result as read_result
