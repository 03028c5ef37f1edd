from ._agreement import (
    AGREES as AGREES,
    BY_CONVENTION as BY_CONVENTION,
    DISAGREES as DISAGREES,
    Agreement as Agreement,
    agreement_values as agreement_values,
    agreement_with_weka as agreement_with_weka,
)
from ._blocks import (
    agreement_blocks as agreement_blocks,
    data_blocks as data_blocks,
    leak_blocks as leak_blocks,
    note_blocks as note_blocks,
    precise as precise,
    slider_blocks as slider_blocks,
)
from ._evaluate import Trial as Trial, evaluate as evaluate
from ._evaluation import (
    Evaluation as Evaluation,
    cautions_of as cautions_of,
    tested_data as tested_data,
)
from ._forecast import Task as Task
from ._leaks import (
    leak_message as leak_message,
    leaking_filters as leaking_filters,
    warn_of_leak as warn_of_leak,
)
from ._learners import (
    FoldScores as FoldScores,
    Learner as Learner,
    SharedTables as SharedTables,
    WekaLearner as WekaLearner,
    encoded as encoded,
    name_of as name_of,
    released_fingerprint_of as released_fingerprint_of,
    thread_count as thread_count,
)
from ._learning_curve import LearningCurve as LearningCurve, learning_curve as learning_curve
from ._mistakes import beside as beside
from ._models import as_learner as as_learner, learner_under as learner_under
from ._notes import (
    first_few as first_few,
    gathered as gathered,
    learned_nothing as learned_nothing,
    notes_on as notes_on,
)
from ._progress import Progress as Progress, row_of as row_of
from ._provenance import (
    provenance_blocks as provenance_blocks,
    toolkits_in_use as toolkits_in_use,
    version_list as version_list,
)
from ._runs import (
    Experiment as Experiment,
    Priced as Priced,
    Run as Run,
    fits_table as fits_table,
    positive_index as positive_index,
    priced as priced,
    run_of as run_of,
    run_splits as run_splits,
)
from ._sklearn.scores import answers as answers
from ._summary import CLASS_COLUMNS as CLASS_COLUMNS, rounded_as_weka as rounded_as_weka
from ._sweep import Sweep as Sweep
from ._sweeping import sweep as sweep
from ._weka_conventions import WekaConventions as WekaConventions
