"""What each sampler does to rows. Nothing else recognises a sampler by its name."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from wekabridge.jvm import OUR_FILTERS, OUR_SMOTE, PACKAGE_SMOTE, Scheme

_WEKA = "weka.filters.supervised.instance."

CLASS_BALANCER = _WEKA + "ClassBalancer"
RESAMPLE = _WEKA + "Resample"
SPREAD_SUBSAMPLE = _WEKA + "SpreadSubsample"
CLASS_SUBSAMPLE = OUR_FILTERS + "ClassSubsample"
_RANDOMIZE = "weka.filters.unsupervised.instance.Randomize"

Effect = Literal["interpolates", "under-samples", "cleans", "reweights"]


class Sampler(NamedTuple):
    effect: Effect
    #: The option that names the class to work on, by its number.
    class_flag: str | None = None
    #: Whether the class sizes that it leaves follow from those that it is given, with any seed.
    has_fixed_counts: bool = True


SAMPLERS = {
    PACKAGE_SMOTE: Sampler("interpolates", "-C"),
    OUR_SMOTE: Sampler("interpolates", "-C"),
    CLASS_SUBSAMPLE: Sampler("under-samples", "-C"),
    SPREAD_SUBSAMPLE: Sampler("under-samples"),
    RESAMPLE: Sampler("under-samples"),
    "weka.filters.unsupervised.instance.Resample": Sampler("under-samples", has_fixed_counts=False),
    OUR_FILTERS + "TomekLinks": Sampler("cleans", has_fixed_counts=False),
    OUR_FILTERS + "EditedNeighbours": Sampler("cleans", has_fixed_counts=False),
    CLASS_BALANCER: Sampler("reweights"),
}


def effect_of(scheme: Scheme) -> Effect | None:
    return SAMPLERS[scheme.name].effect if scheme.name in SAMPLERS else None


def is_smote(scheme: Scheme) -> bool:
    return effect_of(scheme) == "interpolates"


def works_on_rows(scheme: Scheme) -> bool:
    """Weka has no type for such filters; it files them in packages called instance."""
    return scheme.name in SAMPLERS or ".instance." in scheme.name


def has_fixed_counts(scheme: Scheme) -> bool:
    """Whether the class sizes after a filter follow from those before it."""
    if scheme.name in SAMPLERS:
        return SAMPLERS[scheme.name].has_fixed_counts
    return scheme.name == _RANDOMIZE or not works_on_rows(scheme)


def names_a_class(scheme: Scheme) -> bool:
    """Whether a sampler is told its class by number, so that the class order matters."""
    flag = SAMPLERS[scheme.name].class_flag if scheme.name in SAMPLERS else None
    if flag is None:
        return False
    return not is_smote(scheme) or scheme.value_of(flag) not in (None, "0")


def grown_class_numbers(command_line: str) -> list[int]:
    """The -C of each SMOTE in a spelled-out command line; 0 is the smallest class.

    It reads the text, since a stored result is shown without starting Java.
    """
    names = "|".join(re.escape(n) for n, s in SAMPLERS.items() if s.effect == "interpolates")
    return [int(number) for number in re.findall(rf"(?:{names}) -C ([0-9]+) ", command_line)]
