from ._accelerators import Accelerators, Template
from ._calls import ThreadPool, heap_error
from ._catalogue import (
    OUR_CLASSES,
    OUR_CLASSIFIERS,
    OUR_FILTERS,
    OUR_SMOTE,
    PACKAGE_PREFIX,
    PACKAGE_SMOTE,
    Role,
    about,
    code_digest,
    is_a,
    matches,
    options_of,
    our_class,
    our_filter,
    resolve,
    scheme_names,
    short_name,
)
from ._filters import FittedFilter, apply_filter, merits, needs_class
from ._folds import FitRecord, Split, Trials, WekaFolds, splits_digest, weka_shuffle
from ._loaders import run_loader
from ._model import Model
from ._model_files import check_model_path, read_model, save_model
from ._plugin import write_package
from ._rerun import StockRun
from ._runtime import describe_runtime, full_class_path, start_java
from ._scheme import (
    Scheme,
    as_text,
    build,
    check_classifies,
    command_line,
    from_arguments,
    parse,
    spelled_out,
)
from ._scoring import sort_order, weka_values
from ._settings import class_path, configure, extra_jars, package_home, wants_stock
from ._transfer import read_as_weka
from ._wrapper import unwrap_instances, wrap_instances, wrapper_module

__all__ = [
    "OUR_CLASSES",
    "OUR_CLASSIFIERS",
    "OUR_FILTERS",
    "OUR_SMOTE",
    "PACKAGE_PREFIX",
    "PACKAGE_SMOTE",
    "Accelerators",
    "FitRecord",
    "FittedFilter",
    "Model",
    "Role",
    "Scheme",
    "Split",
    "StockRun",
    "Template",
    "ThreadPool",
    "Trials",
    "WekaFolds",
    "about",
    "apply_filter",
    "as_text",
    "build",
    "check_classifies",
    "check_model_path",
    "class_path",
    "code_digest",
    "command_line",
    "configure",
    "describe_runtime",
    "extra_jars",
    "from_arguments",
    "full_class_path",
    "heap_error",
    "is_a",
    "matches",
    "merits",
    "needs_class",
    "options_of",
    "our_class",
    "our_filter",
    "package_home",
    "parse",
    "read_as_weka",
    "read_model",
    "resolve",
    "run_loader",
    "save_model",
    "scheme_names",
    "short_name",
    "sort_order",
    "spelled_out",
    "splits_digest",
    "start_java",
    "unwrap_instances",
    "wants_stock",
    "weka_shuffle",
    "weka_values",
    "wrap_instances",
    "wrapper_module",
    "write_package",
]
