"""Scheme: a Weka class with its options, whose text form is Weka's own command line."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

from wekabridge._errors import HeapError, InputError, WekaBridgeError, shown, suggestion, warn
from wekabridge.data import Dataset, has_numeric_class, type_flag
from wekabridge.jvm import _catalogue
from wekabridge.jvm._calls import calls_java, reworded
from wekabridge.jvm._catalogue import SchemeKind, is_a, short_name
from wekabridge.jvm._runtime import java, logging_prints
from wekabridge.jvm._transfer import strings
from wekabridge.jvm._windows_paths import with_forward_slashes

_MOST_CHARACTERS = 100_000
_MOST_DEPTH = 20
_PASTED_PREFIX = re.compile(
    r"\s*(?:Scheme:\s*|java\s+(?:-(?:cp|classpath)\s+\S+\s+|-\S+\s+)*(?:weka\.Run\s+)?)?"
)
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "–": "-", "\xa0": " "})  # noqa: RUF001
_CLASS_NAME = re.compile(r"\.?[A-Za-z_][\w.]{0,300}", re.ASCII)
_LIBSVM = "weka.classifiers.functions.LibSVM"
_WRAPPER = "weka.classifiers.SingleClassifierEnhancer"
#: Options whose value must be a scheme: (the owner's type, flag) -> what kind.
_NESTING: dict[tuple[str, str], SchemeKind] = {
    ("weka.classifiers.MultipleClassifiersCombiner", "-B"): "classifier",
    ("weka.classifiers.meta.Stacking", "-M"): "classifier",
    ("weka.classifiers.meta.FilteredClassifier", "-F"): "filter",
    ("weka.filters.MultiFilter", "-F"): "filter",
    ("weka.filters.unsupervised.attribute.PartitionedMultiFilter", "-F"): "filter",
}


@dataclass(frozen=True)
class Scheme:
    """``base`` is the classifier after -W, whose options follow ``--``."""

    name: str
    options: tuple[str | Scheme, ...] = ()
    base: Scheme | None = None
    #: What an option was worked out from, for a check that works it out again.
    origin: Any = field(default=None, compare=False)

    def arguments(self) -> list[str]:
        own = [str(option) for option in self.options]
        if self.base is None:
            return own
        inner = self.base.arguments()
        return [*own, "-W", self.base.name, *(["--", *inner] if inner else [])]

    def __str__(self) -> str:
        return str(java("weka.core.Utils").joinOptions(strings([self.name, *self.arguments()])))

    @property
    def short_name(self) -> str:
        return short_name(self.name)

    @property
    def members(self) -> list[Scheme]:
        return [part for part in (*self.options, self.base) if isinstance(part, Scheme)]

    def walk(self) -> Iterator[Scheme]:
        yield self
        for member in self.members:
            yield from member.walk()

    def map_members(self, change: Callable[[Scheme], Scheme]) -> Scheme:
        options = tuple(change(o) if isinstance(o, Scheme) else o for o in self.options)
        return replace(self, options=options, base=self.base and change(self.base))

    def value_of(self, flag: str) -> str | None:
        positions = self._positions(flag)
        return (
            str(self.options[positions[0] + 1])
            if positions and positions[0] + 1 < len(self.options)
            else None
        )

    def _positions(self, flag: str) -> list[int]:
        own = self.options[: self.options.index("--")] if "--" in self.options else self.options
        return [i for i, option in enumerate(own) if option == flag]

    def without(self, flag: str) -> Scheme:
        """Without a flag and its value, if it has one."""
        positions = self._positions(flag)
        values = (i + 1 for i in positions if not any(map(_is_flag, self.options[i + 1 : i + 2])))
        dropped = {*positions, *values}
        return replace(
            self, options=tuple(o for i, o in enumerate(self.options) if i not in dropped)
        )

    def with_option(self, path: str, value: Any) -> Scheme:
        """Set one option at any depth: "C", "W__C" (the base's), "B__1__K" (the second -B's).

        True and False switch a flag that takes no value. None restores the default.
        """
        head, _, rest = path.partition("__")
        value = as_text(value)
        flag = "-" + head.lstrip("-").replace("_", "-")
        positions = self._positions(flag)
        if rest:
            return self._naming_member(flag)._with_nested_option(flag, rest, value)
        if flag == "-W" and is_a(self.name, _WRAPPER):
            return replace(self, base=None if value is None else parse(str(value), "classifier"))
        if value is None:
            return self.without(flag)
        if str(value) in ("True", "False") and not isinstance(value, str):
            kept = tuple(o for i, o in enumerate(self.options) if i not in positions)
            return replace(self, options=(flag, *kept) if value else kept)
        text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
        return replace(
            self, options=(flag, _option(self.name, flag, text, 0), *self.without(flag).options)
        )

    def with_arguments(self, words: Sequence[str]) -> Scheme:
        """With options as Weka takes them, word by word. They replace those of the same flags."""
        divide = words.index("--") if "--" in words else len(words)
        own = words[:divide]
        if self.base is not None and "-W" not in own:
            base = self.base.with_arguments(words[divide + 1 :])
            return replace(replace(self, base=None).with_arguments(own), base=base)
        given, kept = from_arguments([self.name, *words], "scheme"), self
        for flag in filter(_is_flag, own):
            kept = kept.without(flag)
        parts = (given, kept) if "--" in kept.options else (kept, given)
        return replace(self, options=(*parts[0].options, *parts[1].options), base=given.base)

    def _naming_member(self, flag: str) -> Scheme:
        """With Weka's default for a member that is not given, such as SMO's kernel."""
        if self._positions(flag) or (flag == "-W" and self.base is not None):
            return self
        full = from_arguments([self.name, *spelled_out(build(Scheme(self.name)))], "scheme")
        if flag == "-W" and full.base is not None:
            return replace(self, base=full.base)
        default = [part for i in full._positions(flag) for part in full.options[i : i + 2]]
        return replace(self, options=(*default, *self.options))

    def _with_nested_option(self, flag: str, path: str, value: Any) -> Scheme:
        positions = self._positions(flag)
        if flag == "-W" and self.base is not None:
            return replace(self, base=self.base.with_option(path, value))
        number, _, after = path.partition("__")
        if number.isdecimal() and after:
            positions, path = positions[int(number) : int(number) + 1], after
        member = (
            self.options[positions[0] + 1]
            if len(positions) == 1 and self.options[positions[0] + 1 :]
            else None
        )
        if not isinstance(member, Scheme):
            raise InputError(
                f"Cannot set {shown(path)} inside {flag} of {self.short_name}: that must "
                "be a scheme, and a repeated flag needs a number, as in "
                f"{flag[1:]}__0__{path}."
            )
        options = list(self.options)
        options[positions[0] + 1] = member.with_option(path, value)
        return replace(self, options=tuple(options))


def _is_flag(option: str | Scheme) -> bool:
    return isinstance(option, str) and re.fullmatch(r"-(-|[A-Za-z][\w-]*)", option) is not None


def as_text(scheme: Any) -> Any:
    """The command line of one of python-weka-wrapper3's objects. Anything else stays as it is."""
    return command_line(scheme.jobject) if hasattr(scheme, "jobject") else scheme


def parse(text: str, kind: SchemeKind) -> Scheme:
    """Read a short name or a pasted command line. Every class gets its full name."""
    text = as_text(text)
    if not isinstance(text, str):
        raise InputError(f"A scheme is text such as 'J48 -C 0.1', not {type(text).__name__}.")
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"The scheme is longer than the limit of {_MOST_CHARACTERS:,} characters.")
    return _parse_pasted(with_forward_slashes(text), kind)


@lru_cache(maxsize=256)
def _parse_pasted(text: str, kind: SchemeKind) -> Scheme:
    # Word processors and web pages change quotes and dashes.
    plain = text if '"' in text else text.translate(_TYPOGRAPHY)
    return from_arguments(_split(_PASTED_PREFIX.sub("", plain, count=1)), kind, 0)


@calls_java
def _split(text: str) -> list[str]:
    if not text.isprintable() and re.search("[\ud800-\udfff]", text):
        raise InputError("The scheme is not valid Unicode.")
    try:
        return list(java("weka.core.Utils").splitOptions(text))
    except java("java.lang.Exception"):
        pass
    raise InputError(f"The scheme {shown(text)} has a double quote that is not closed.")


def from_arguments(tokens: Sequence[str], kind: SchemeKind, depth: int = 0) -> Scheme:
    if depth > _MOST_DEPTH:
        raise InputError(f"The scheme nests deeper than the limit of {_MOST_DEPTH}.")
    if not tokens or not _CLASS_NAME.fullmatch(tokens[0]):
        found = f"not {shown(tokens[0])}" if tokens else "but it is empty"
        raise InputError(f"A scheme starts with the name of a {kind}, {found}.")
    name, own, base = _class_meant(tokens, kind), list(tokens[1:]), None
    if quoted := [token for token in own if token.startswith("'") and not token.endswith("'")]:
        raise InputError(
            f"Weka groups words with double quotes, not single ones as in {quoted[0]}."
        )
    divide = own.index("--") if "--" in own else len(own)
    if is_a(name, _WRAPPER) and "-W" in own[: max(0, divide - 1)]:
        at = own.index("-W")
        base = from_arguments([*_split(own[at + 1]), *own[divide + 1 :]], "classifier", depth + 1)
        own = own[:at] + own[at + 2 : divide]
    options = tuple(
        _option(name, flag, token, depth) for flag, token in zip(["", *own], own, strict=False)
    )
    return _without_foreign_folder(Scheme(name, options, base))


def _without_foreign_folder(scheme: Scheme) -> Scheme:
    """Weka prints its working folder as LibSVM's -model. Elsewhere, that is a file to write."""
    if scheme.name != _LIBSVM or not (place := scheme.value_of("-model")):
        return scheme
    is_here = Path(place).is_absolute() and os.path.isdir(Path(place).parent)
    if is_here or not PureWindowsPath(place).root:
        return scheme
    warn(f"LibSVM's -model is left out, as this machine has no {place}. It changes no result.")
    return scheme.without("-model")


def _class_meant(tokens: Sequence[str], kind: SchemeKind) -> str:
    """Options can tell namesakes apart: only the unsupervised Discretize has -B."""
    try:
        return _catalogue.resolve(tokens[0], kind)
    except InputError:
        flags = set(filter(_is_flag, tokens))
        fitting = [
            name
            for name in _catalogue.matches(tokens[0], kind)
            if flags <= {option.flag for option in _catalogue.options_of(name)}
        ]
        if len(fitting) != 1:
            raise
        return fitting[0]


def _option(owner: str, flag: str, token: str, depth: int) -> str | Scheme:
    """A token, as a scheme if it is the value of a flag and names one."""
    for (owner_type, nesting_flag), kind in _NESTING.items():
        if flag == nesting_flag and is_a(owner, owner_type):
            return from_arguments(_split(token), kind, depth + 1)
    first = token.split()[0] if token.strip() else ""
    if flag.startswith("-") and _CLASS_NAME.fullmatch(first):
        found = _catalogue.matches(first, "scheme")
        names_one = len(found) == 1 and (found[0].endswith(first) or first.endswith("SMOTE"))
        if names_one and (found == [first] or not _takes_any_text(owner, flag)):
            return from_arguments(_split(token), "scheme", depth + 1)
    return token


@cache
def _takes_any_text(owner: str, flag: str) -> bool:
    """Weka does not declare the type of an option, but one that takes a class refuses this."""
    try:
        _configured(Scheme(owner, (flag, "NotTheNameOfAClass")))
    except WekaBridgeError:
        return False
    return True


def build(scheme: Scheme) -> Any:
    """A new Java object. An error names the innermost component at fault."""
    try:
        return _configured(scheme)
    except HeapError:
        raise
    except WekaBridgeError as error:
        failure = error
    for member in scheme.members:
        build(member)
    reason = str(failure).removeprefix("Illegal options: ")
    if reason != str(failure):
        known = [option.flag for option in _catalogue.options_of(scheme.name)]
        advice = suggestion(reason.split()[0], known) if len(reason.split()[0]) > 2 else ""
        if scheme.base is not None:
            advice += f" Options for {scheme.base.short_name} go after --."
        message = f"{scheme.short_name} does not take the option {reason}.{advice}"
    else:
        message = (
            f"{scheme.short_name} cannot use the options {shown(' '.join(scheme.arguments()))}: "
            f"{reason.rstrip('.')}."
        )
    raise reworded(failure, f"{message} {_catalogue.option_advice(scheme.name)}")


@calls_java
def _configured(scheme: Scheme) -> Any:
    built, arguments = _catalogue.new_object(scheme.name), strings(scheme.arguments())
    if is_a(scheme.name, "weka.core.OptionHandler"):
        with logging_prints():
            built.setOptions(arguments)
    java("weka.core.Utils").checkForRemainingOptions(arguments)
    return built


@calls_java
def check_suits_class(scheme: Scheme, data: Dataset) -> None:
    """Refuse a classifier for a numeric class, and a regressor for a class with labels."""
    name, column = scheme.short_name, shown(data.target)
    if has_numeric_class(data) and _only_predicts(scheme, numbers=False):
        raise InputError(
            f"{name} predicts labels, and the class {column} is numeric. Use a scheme such as M5P "
            f"or LinearRegression, or read the class as labels with "
            f"{type_flag(data.target, 'nominal')} (types= in Python)."
        )
    if not has_numeric_class(data) and is_regressor(scheme):
        raise InputError(
            f"{name} is for regression: it predicts a number, and the class {column} has labels. "
            f"To classify with it, use ClassificationViaRegression -W {name}."
        )


@calls_java
def is_regressor(scheme: Scheme) -> bool:
    """Whether it can only predict numbers."""
    return _only_predicts(scheme, numbers=True)


def _only_predicts(scheme: Scheme, *, numbers: bool) -> bool:
    def is_limited(classifier: Any) -> bool:
        can, kinds = classifier.getCapabilities().handles, java("weka.core.Capabilities$Capability")
        labels = bool(can(kinds.NOMINAL_CLASS) or can(kinds.BINARY_CLASS))
        return bool(can(kinds.NUMERIC_CLASS)) == numbers and labels != numbers

    # Without options of its own to go by, no fault in them is raised here.
    is_open = bool(scheme.members) or is_limited(_catalogue.new_object(scheme.name))
    try:
        return is_open and is_limited(build(scheme))
    except InputError:
        return False


@calls_java
def command_line(built: Any) -> str:
    """The scheme with every option spelled out, as Weka prints it."""
    return str(java("weka.core.Utils").toCommandLine(built))


@calls_java
def spelled_out(built: Any) -> list[str]:
    """The options of ``command_line``, word by word."""
    return list(built.getOptions()) if hasattr(built, "getOptions") else []
