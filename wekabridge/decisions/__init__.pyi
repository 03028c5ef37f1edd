from ._assess import assess as assess
from ._choice import Choice as Choice, delivered_by as delivered_by
from ._choose import choose as choose
from ._explain import explain as explain, has_importances as has_importances
from ._explanation import Explanation as Explanation
from ._reasons import Reasoner as Reasoner
