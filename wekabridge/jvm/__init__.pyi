from ._accelerators import Accelerators as Accelerators, Template as Template
from ._blend import Blend as Blend
from ._calls import (
    ThreadPool as ThreadPool,
    core_count as core_count,
    fitting_on as fitting_on,
    heap_error as heap_error,
)
from ._catalogue import (
    OUR_CLASSES as OUR_CLASSES,
    OUR_CLASSIFIERS as OUR_CLASSIFIERS,
    OUR_FILTERS as OUR_FILTERS,
    OUR_SMOTE as OUR_SMOTE,
    PACKAGE_PREFIX as PACKAGE_PREFIX,
    PACKAGE_SMOTE as PACKAGE_SMOTE,
    SchemeKind as SchemeKind,
    about as about,
    code_digest as code_digest,
    is_a as is_a,
    matches as matches,
    options_of as options_of,
    our_class as our_class,
    our_filter as our_filter,
    resolve as resolve,
    scheme_names as scheme_names,
    short_name as short_name,
)
from ._clusterers import FittedClusterer as FittedClusterer, clusterer_output as clusterer_output
from ._filters import (
    FittedFilter as FittedFilter,
    apply_filter as apply_filter,
    handles as handles,
    needs_class as needs_class,
)
from ._folds import (
    FitRecord as FitRecord,
    Split as Split,
    Trials as Trials,
    WekaFolds as WekaFolds,
    splits_digest as splits_digest,
    weka_shuffle as weka_shuffle,
)
from ._history import History as History
from ._loaders import run_loader as run_loader
from ._model import Model as Model
from ._model_files import (
    check_model_path as check_model_path,
    read_model as read_model,
    save_model as save_model,
)
from ._named_files import (
    files_named_in as files_named_in,
)
from ._plugin import write_package as write_package
from ._rerun import StockRun as StockRun
from ._runtime import (
    describe_runtime as describe_runtime,
    full_class_path as full_class_path,
    start_java as start_java,
    use_first_compiler_only as use_first_compiler_only,
)
from ._scheme import (
    Scheme as Scheme,
    as_text as as_text,
    build as build,
    check_suits_class as check_suits_class,
    command_line as command_line,
    from_arguments as from_arguments,
    is_regressor as is_regressor,
    parse as parse,
    spelled_out as spelled_out,
)
from ._scoring import (
    sort_order as sort_order,
    weka_numeric_values as weka_numeric_values,
    weka_values as weka_values,
)
from ._selection import Found as Found, Selector as Selector
from ._settings import (
    class_path as class_path,
    configure as configure,
    extra_jars as extra_jars,
    package_home as package_home,
    wants_stock as wants_stock,
)
from ._trained_for import TrainedFor as TrainedFor
from ._transfer import read_as_weka as read_as_weka
from ._trees import (
    RULE_LEARNERS as RULE_LEARNERS,
    Condition as Condition,
    Leaf as Leaf,
    in_own_terms as in_own_terms,
    leaves_of as leaves_of,
    path_of as path_of,
)
from ._wrapper import (
    unwrap_instances as unwrap_instances,
    wrap_instances as wrap_instances,
    wrapper_module as wrapper_module,
)
