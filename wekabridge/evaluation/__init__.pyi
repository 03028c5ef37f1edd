from ._agreement import (
    AGREES as AGREES,
    BY_CONVENTION as BY_CONVENTION,
    DISAGREES as DISAGREES,
    Agreement as Agreement,
    Verdict as Verdict,
    class_of as class_of,
    judge as judge,
)
from ._answer import (
    ON_TRAINING_ROWS as ON_TRAINING_ROWS,
    Lead as Lead,
    checked as checked,
    in_sentence as in_sentence,
    relation as relation,
    sought as sought,
    standing as standing,
    table_title as table_title,
    threshold_for_recall as threshold_for_recall,
    threshold_text as threshold_text,
    trivial_measures as trivial_measures,
)
from ._assessment import FLATTERED as FLATTERED
from ._base import (
    BaseEvaluation as BaseEvaluation,
    learner_of as learner_of,
    run_of as run_of,
    task_of as task_of,
    with_expected as with_expected,
    with_subgroups as with_subgroups,
)
from ._clusters import cluster as cluster, to_cluster as to_cluster
from ._evaluate import evaluate as evaluate, evaluate_each as evaluate_each, warn_of as warn_of
from ._evaluation import Evaluation as Evaluation, rescored as rescored
from ._guards import AS_IS as AS_IS
from ._learners import (
    FittedModel as FittedModel,
    Learner as Learner,
    SharedTables as SharedTables,
    WekaLearner as WekaLearner,
    name_of as name_of,
    run_task as run_task,
    thread_count as thread_count,
    weka_versions as weka_versions,
)
from ._learning_curve import LearningCurve as LearningCurve, learning_curve as learning_curve
from ._mistakes import beside as beside
from ._models import (
    learner_for as learner_for,
    only_regresses as only_regresses,
    own_positive as own_positive,
    record_test as record_test,
    remedy_learner as remedy_learner,
    train as train,
)
from ._notes import (
    Note as Note,
    first_few as first_few,
    gathered as gathered,
    learned_nothing as learned_nothing,
    notes_of as notes_of,
    notes_on as notes_on,
)
from ._progress import Progress as Progress, ProgressItem as ProgressItem, row_of as row_of
from ._regression import (
    RegressionEvaluation as RegressionEvaluation,
    evaluation_of as evaluation_of,
    numeric_plots as numeric_plots,
)
from ._run import (
    NumericRun as NumericRun,
    Run as Run,
    fits_table as fits_table,
    run_type as run_type,
)
from ._sections import (
    check_blocks as check_blocks,
    closing_blocks as closing_blocks,
    data_blocks as data_blocks,
    note_blocks as note_blocks,
    precise as precise,
    provenance as provenance,
    slider_blocks as slider_blocks,
    toolkits_in_use as toolkits_in_use,
    version_list as version_list,
)
from ._sklearn import (
    VERSIONED as VERSIONED,
    SklearnLearner as SklearnLearner,
    versions_of as versions_of,
)
from ._sklearn_outputs import answers_as_it_is as answers_as_it_is
from ._standing import Standing as Standing
from ._subgroups import subgroups_in as subgroups_in
from ._summary import CLASS_COLUMNS as CLASS_COLUMNS, rounded_as_weka as rounded_as_weka
from ._sweep import Sweep as Sweep
from ._sweeping import sweep as sweep
from ._task import Task as Task, TaskSummary as TaskSummary
from ._weka_conventions import WekaConventions as WekaConventions
