"""What each sampler does to rows. Nothing else recognises a sampler by its name."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from wekabridge.jvm import (
    OUR_CLASSES,
    OUR_CLASSIFIERS,
    OUR_FILTERS,
    OUR_SMOTE,
    PACKAGE_SMOTE,
    Scheme,
    is_a,
)
from wekabridge.schemes._combining import COST_SENSITIVE, FILTERED, MULTI_FILTER, STACK

_WEKA = "weka.filters.supervised.instance."

CLASS_BALANCER = _WEKA + "ClassBalancer"
RESAMPLE = _WEKA + "Resample"
SPREAD_SUBSAMPLE = _WEKA + "SpreadSubsample"
CLASS_SUBSAMPLE = OUR_FILTERS + "ClassSubsample"
CLASS_RESAMPLE = OUR_FILTERS + "ClassResample"
#: Our SMOTE's flag that keeps missing cells, unlabelled rows and dates out of distances and votes.
SKIP_GAPS = "-skip-gaps"
_RANDOMIZE = "weka.filters.unsupervised.instance.Randomize"

_RANGE = re.compile(r"(last|[0-9, -])*")

Effect = Literal["interpolates", "over-samples", "under-samples", "cleans", "reweights"]


class Sampler(NamedTuple):
    effect: Effect
    #: The option that names the class to work on, by its number.
    class_flag: str | None = None
    #: Whether the class sizes that it leaves follow from those that it is given, with any seed.
    has_fixed_counts: bool = True
    #: If it is a remedy too, under the name of its class: what it does, in a few words.
    remedy: str = ""


def _directed(effect: Effect, remedy: str, class_flag: str | None = None) -> Sampler:
    return Sampler(effect, class_flag, False, remedy)


SAMPLERS = {
    PACKAGE_SMOTE: Sampler("interpolates", "-C"),
    OUR_SMOTE: Sampler("interpolates", "-C"),
    CLASS_SUBSAMPLE: Sampler("under-samples", "-C"),
    CLASS_RESAMPLE: Sampler("under-samples"),
    SPREAD_SUBSAMPLE: Sampler("under-samples"),
    RESAMPLE: Sampler("under-samples"),
    "weka.filters.unsupervised.instance.Resample": Sampler("under-samples", has_fixed_counts=False),
    OUR_FILTERS + "TomekLinks": _directed("cleans", "Drops majority rows in Tomek links."),
    OUR_FILTERS + "EditedNeighbours": _directed(
        "cleans", "Drops majority rows that lie near another class."
    ),
    OUR_FILTERS + "BorderlineSMOTE": _directed(
        "over-samples", "SMOTE from the rows near the border.", "-C"
    ),
    OUR_FILTERS + "ADASYN": _directed(
        "over-samples", "SMOTE in which the harder rows seed more.", "-C"
    ),
    OUR_FILTERS + "NearMiss": _directed(
        "under-samples", "Keeps the majority rows nearest the minority."
    ),
    OUR_FILTERS + "NeighbourhoodCleaning": _directed(
        "cleans", "Drops outvoted majority rows, and those that outvote the minority."
    ),
    OUR_FILTERS + "OneSidedSelection": _directed(
        "cleans", "Drops redundant majority rows, and then Tomek links."
    ),
    CLASS_BALANCER: Sampler("reweights"),
}


def effect_of(scheme: Scheme) -> Effect | None:
    return SAMPLERS[scheme.name].effect if scheme.name in SAMPLERS else None


def is_smote(scheme: Scheme) -> bool:
    return effect_of(scheme) == "interpolates"


def works_on_rows(scheme: Scheme) -> bool:
    """Weka has no type for such filters; it files them in packages called instance."""
    return scheme.name in SAMPLERS or ".instance." in scheme.name


def works_on_columns(scheme: Scheme) -> bool:
    is_single = scheme.name != MULTI_FILTER and is_a(scheme.name, "weka.filters.Filter")
    return is_single and not works_on_rows(scheme)


def last_counted_column(scheme: Scheme) -> int:
    """The highest number by which a filter or a distance names a column; 0 if it names none."""
    is_distance = is_a(scheme.name, "weka.core.DistanceFunction")
    counts = is_distance or (
        scheme.name.startswith("weka.filters.") and scheme.name not in SAMPLERS
    )
    ranges = (scheme.value_of(flag) or "" for flag in ("-R", "-C") if counts)
    texts = (text.replace("first-last", "").replace("first", "1") for text in ranges)
    numbers = (re.findall(r"[0-9]+", text) for text in texts if _RANGE.fullmatch(text))
    return max((int(number) for found in numbers for number in found), default=0)


def changes_columns(scheme: Scheme) -> bool:
    """Whether its base may be given other columns than it is."""
    own = (part for member in scheme.members if member is not scheme.base for part in member.walk())
    selects = is_a(scheme.name, "weka.classifiers.meta.AttributeSelectedClassifier")
    return selects or (is_a(scheme.name, FILTERED) and any(map(works_on_columns, own)))


def has_fixed_counts(scheme: Scheme) -> bool:
    """Whether the class sizes after a filter follow from those before it."""
    if scheme.name in SAMPLERS:
        return SAMPLERS[scheme.name].has_fixed_counts
    return scheme.name == _RANDOMIZE or not works_on_rows(scheme)


def names_a_class(scheme: Scheme) -> bool:
    """Whether a scheme is told a class by number, so that the class order matters."""
    if scheme.name.startswith(OUR_CLASSES) and {"-positive", "-targets"} & set(scheme.options):
        return True
    flag = SAMPLERS[scheme.name].class_flag if scheme.name in SAMPLERS else None
    if flag is None:
        return False
    return scheme.name == CLASS_SUBSAMPLE or scheme.value_of(flag) not in (None, "0", "all")


def rebalances(command_line: str) -> bool:
    """Whether a scheme resamples or reweights the classes, so that its scores are inflated.

    It reads the text, since a stored result is shown without starting Java.
    """
    samplers = (name for name in SAMPLERS if ".unsupervised." not in name)
    signs = (*samplers, _WEKA, OUR_CLASSIFIERS, COST_SENSITIVE, "weka.classifiers.meta.MetaCost")
    return any(sign in command_line.replace(STACK, "") for sign in signs)


def grown_class_numbers(command_line: str) -> list[int]:
    """The -C of each SMOTE in a spelled-out command line; 0 is the smallest class.

    It reads the text, since a stored result is shown without starting Java.
    """
    names = "|".join(re.escape(n) for n, s in SAMPLERS.items() if s.effect == "interpolates")
    return [int(number) for number in re.findall(rf"(?:{names}) -C ([0-9]+) ", command_line)]
