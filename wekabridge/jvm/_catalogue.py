"""Which Weka classes there are, what their short names mean, and what options they take."""

from __future__ import annotations

import hashlib
import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

import jpype

from wekabridge._errors import InputError, shown, suggestion
from wekabridge._shell import typed
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._runtime import java, logging_prints
from wekabridge.jvm._settings import OUR_JAR
from wekabridge.jvm._wrapper import wrapper_module

SchemeKind = Literal["classifier", "filter", "clusterer", "evaluator", "search", "scheme"]

PACKAGE_SMOTE = "weka.filters.supervised.instance.SMOTE"
OUR_CLASSES = "wekabridge."
OUR_FILTERS = OUR_CLASSES + "filters."
OUR_CLASSIFIERS = OUR_CLASSES + "classifiers."
OUR_SMOTE = OUR_FILTERS + "FastSMOTE"
PACKAGE_PREFIX = re.compile(r"\bweka(?:bridge)?(?:\.[a-z]\w*)+\.")

_SUPERVISED_RESAMPLE = "weka.filters.supervised.instance.Resample"
_NOT_SCHEMES = ("weka.gui.", "weka.knowledgeflow.", "weka.classifiers.pmml.")
_TYPES = {
    "classifier": "weka.classifiers.Classifier",
    "filter": "weka.filters.Filter",
    "clusterer": "weka.clusterers.Clusterer",
    "evaluator": "weka.attributeSelection.ASEvaluation",
    "search": "weka.attributeSelection.ASSearch",
    "scheme": "weka.core.OptionHandler",
}
USE_THE_WRAPPER = (
    "For its own job, use python-weka-wrapper3, which is installed: Dataset.to_instances() gives "
    "it the data."
)
#: Weka's other kinds of scheme: what each is, and where to go with it.
_OTHER_KINDS = {
    "weka.clusterers.Clusterer": (
        "a clusterer",
        "It is for WekaClusterer and `wekabridge cluster`.",
    ),
    "weka.associations.Associator": ("a learner of association rules", USE_THE_WRAPPER),
    "weka.datagenerators.DataGenerator": ("a data generator", USE_THE_WRAPPER),
    "weka.attributeSelection.ASEvaluation": (
        "an attribute evaluator",
        "It goes in select_attributes, or after -E in AttributeSelectedClassifier.",
    ),
    "weka.attributeSelection.ASSearch": (
        "a search for attributes",
        "It is the search of select_attributes, or goes after -S in AttributeSelectedClassifier.",
    ),
    "weka.classifiers.functions.supportVector.Kernel": ("a kernel", "It goes after -K in SMO."),
}
#: How a scheme of one kind can serve where another is needed.
_WRAPPING = {
    ("filter", "classifier"): " Try: FilteredClassifier -F {} -W J48",
    ("classifier", "evaluator"): " Try: WrapperSubsetEval -B {}",
}
#: Weka's names for the classifiers that textbooks call otherwise.
_TEXTBOOK_NAMES = {
    "c4.5": "J48",
    "c45": "J48",
    "decisiontree": "J48",
    "knn": "IBk",
    "svm": "SMO",
    "ripper": "JRip",
    "mlp": "MultilayerPerceptron",
    "logisticregression": "Logistic",
    "1r": "OneR",
}
_USUAL_PACKAGES = [
    *(f"weka.classifiers.{p}." for p in ["trees", "meta", "bayes", "functions", "lazy", "rules"]),
    OUR_CLASSIFIERS,
]


class Option(NamedTuple):
    flag: str
    synopsis: str
    description: str


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


@cache
def _load(name: str) -> Any:
    """The class as Weka sees it, or None."""
    try:
        return java("weka.core.WekaPackageClassLoaderManager").forName(name, False)
    except jpype.JException:
        return None


@cache
def _by_short_name() -> dict[str, list[str]]:
    discovery = java("weka.core.ClassDiscovery")
    discovery.clearCache()  # this is also what fills it
    found = java("java.lang.String").join("\n", discovery.find(""))
    index = defaultdict(list)
    for name in found.split("\n"):
        if "$" not in name and not name.startswith(_NOT_SCHEMES):
            index[short_name(name).casefold()].append(name)
    return dict(index)


def is_a(name: str, parent: str) -> bool:
    loaded = _load(name)
    return loaded is not None and bool(_load(parent).isAssignableFrom(loaded))


@cache
def _can_build(name: str, kind: SchemeKind) -> bool:
    if not is_a(name, _TYPES[kind]):
        return False
    if java("java.lang.reflect.Modifier").isAbstract(_load(name).getModifiers()):
        return False
    return any(maker.getParameterCount() == 0 for maker in _load(name).getConstructors())


@calls_java
def scheme_names(kind: SchemeKind) -> list[str]:
    everything = (name for group in _by_short_name().values() for name in group)
    # Loading a class takes time, so Weka's own are first narrowed by package.
    own_package = (
        "weka.attributeSelection." if kind in ("evaluator", "search") else f"weka.{kind}s."
    )
    likely = (
        name
        for name in everything
        if name.startswith((own_package, OUR_FILTERS, OUR_CLASSIFIERS))
        or not name.startswith(("weka.", "com.", "org.", "no.", "java"))
    )
    names = []
    for name in likely:
        # A scheme that lacks its library must not keep the others from being listed.
        with suppress(java("java.lang.NoClassDefFoundError")):
            if _can_build(name, kind):
                names.append(name)
    return sorted(names)


@calls_java
def matches(name: str, kind: SchemeKind) -> list[str]:
    """The classes that a full or partial name can mean, in any letter case."""
    ending = "." + name.lstrip(".").casefold()
    if kind in ("filter", "scheme") and f".{PACKAGE_SMOTE}".casefold().endswith(ending):
        return [PACKAGE_SMOTE if _load(PACKAGE_SMOTE) is not None else our_filter("FastSMOTE")]
    # Trying the likely classes first saves the scan of the whole class path.
    guesses = [name, *(package + name for package in _USUAL_PACKAGES if kind == "classifier")]
    for guess in guesses:
        if "." in guess and _can_build(guess, kind):
            return [guess]
    alike = _by_short_name().get(short_name(ending), [])
    return [n for n in alike if f".{n}".casefold().endswith(ending) and _can_build(n, kind)]


def resolve(name: str, kind: SchemeKind) -> str:
    """The one class that a name means."""
    found = matches(name, kind)
    if len(found) == 1:
        return found[0]
    if _SUPERVISED_RESAMPLE in found:  # its namesake ignores the classes, so it is no remedy
        return _SUPERVISED_RESAMPLE
    if found:
        raise InputError(f"{shown(name)} could be {' or '.join(found)}. Give more of its name.")
    for ours in plugin_classes():
        if short_name(ours) == short_name(name):
            our_class(ours)
    needed = f"but {'an' if kind == 'evaluator' else 'a'} {kind} is needed here."
    for other in ("classifier", "filter"):
        if kind not in (other, "scheme") and matches(name, other):
            advice = _WRAPPING.get((other, kind), "").format(name)
            raise InputError(f"{shown(name)} is a {other}, {needed}{advice}")
    for found_name, (parent, (what, advice)) in product(
        matches(name, "scheme"), _OTHER_KINDS.items()
    ):
        if is_a(found_name, parent):
            raise InputError(f"{shown(name)} is {what}, {needed} {advice}")
    if kind not in ("filter", "clusterer") and (wekas := _TEXTBOOK_NAMES.get(name.casefold())):
        raise InputError(f"Weka's name for {shown(name)} is {wekas}.")
    if package := _package_with(name):
        raise InputError(
            f"{name} is not part of Weka itself, but of its package {package}. Install that with "
            f"`pww-packages install {package}`, then switch packages on with WEKABRIDGE_PACKAGES=1 "
            "or wekabridge.configure(packages=True)."
        )
    kinds: list[SchemeKind] = ["classifier", "filter"] if kind == "scheme" else [kind]
    known = [
        "SMOTE" if n == OUR_SMOTE else short_name(n) for each in kinds for n in scheme_names(each)
    ]
    if kind == "evaluator":  # people leave out their long endings
        known = [n for n in known if n.casefold().startswith(name.casefold())] or known
        if len(known) == 1:
            raise InputError(f"Weka's name for {shown(name)} is {known[0]}.")
    advice = suggestion(short_name(name), known) or " `wekabridge schemes` lists them."
    raise InputError(f"Weka has no {kind} called {shown(name)}.{advice}")


def _package_with(name: str) -> str | None:
    classes = wrapper_module("core.classes")
    classes.load_suggestions()
    ending = f".{name}".casefold()
    return next(
        (p for c, p in classes.suggestions.items() if f".{c}".casefold().endswith(ending)), None
    )


def plugin_classes() -> list[str]:
    """The classes of our plugin, be they visible to Weka or not."""
    with zipfile.ZipFile(OUR_JAR) as jar:
        names = [entry.removesuffix(".class").replace("/", ".") for entry in jar.namelist()]
    return [name for name in names if name.startswith((OUR_FILTERS, OUR_CLASSIFIERS))]


@calls_java
def our_class(name: str) -> str:
    if _load(name) is None:
        raise InputError(
            f"This needs wekabridge's {short_name(name)}, but Java was started without our jar. "
            "Start it with weka.core.jvm.start(class_path=wekabridge.class_path())."
        )
    return name


def our_filter(name: str) -> str:
    return our_class(OUR_FILTERS + name)


def new_object(name: str) -> Any:
    with logging_prints():
        return _load(name).getConstructor().newInstance()


@calls_java
def options_of(name: str) -> list[Option]:
    """A class's own options, without those that it lists for its default members."""
    scheme, options = new_object(name), []
    listing = scheme.listOptions() if is_a(name, _TYPES["scheme"]) else None
    while listing is not None and listing.hasMoreElements():
        option = listing.nextElement()
        synopsis = option.synopsis().strip()
        if not synopsis.startswith("-"):
            break
        options.append(
            Option(synopsis.split()[0], synopsis, " ".join(option.description().split()))
        )
    return options


@calls_java
def about(name: str) -> str:
    scheme = new_object(name)
    return str(scheme.globalInfo()).strip() if hasattr(scheme, "globalInfo") else ""


def option_advice(name: str) -> str:
    flags = ", ".join(dict.fromkeys(option.flag for option in options_of(name)))
    if not flags:
        return "It takes no options."
    command = typed(["wekabridge", "schemes", short_name(name)])
    return f"Its options are {flags}; `{command}` explains them."


@cache
@calls_java
def code_digest(name: str) -> str | None:
    """Identifies the jar that a class came from; None if that is unknown."""
    source = _load(name).getProtectionDomain().getCodeSource()
    if source is None or source.getLocation() is None:
        return None
    return _file_digest(java("java.io.File")(source.getLocation().toURI()).getPath())


@cache
def _file_digest(path: str) -> str | None:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if Path(path).is_file() else None
