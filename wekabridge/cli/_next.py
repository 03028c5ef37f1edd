"""The command that an answer leads on to."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, cast

import click

from wekabridge._shell import as_argument, typed
from wekabridge.cli._command import TYPED_VALUES, OutputFile
from wekabridge.cli._idle import typed_options
from wekabridge.report import Answer, Document, Medium


class Step(NamedTuple):
    #: Such as "To test it".
    lead: str
    words: Sequence[str]


def step(
    lead: str, name: str, *paths: str, flags: Sequence[str] = (), without: Collection[str] = ()
) -> Step:
    """The command ``name``, which also gets those of the typed options that it shares.

    It so reads the data, and divides it, as this one did. ``without`` names those to leave out.
    """
    context = click.get_current_context()
    command = cast(click.Group, context.find_root().command).get_command(context, name)
    taken = {p.name for p in cast(click.Command, command).params if type(p.type) is not OutputFile}
    words = ["wekabridge", name, *map(as_argument, paths)]
    for option, flag in typed_options().items():
        if option in taken and option not in (*without, "json") and flag not in flags:
            given = context.meta[TYPED_VALUES][option]
            for value in given if isinstance(given, list) else [given]:
                words += [flag, value] if isinstance(value, str) else [flag]
    return Step(lead, [*words, *flags])


def comparing(data: str, *, is_numeric: bool = False, scheme: str = "") -> Step:
    """Which remedy suits the data or, for a numeric class, which regressor."""
    if is_numeric:
        flags = scheme_flags(*filter(None, [scheme]), "LinearRegression", "M5P", "RandomForest")
        own = ["remedy", "base", "baseline"]
        return step("To compare regressors", "compare", data, flags=flags, without=own)
    flags = [] if scheme in ("", "J48") else ["--base", scheme]
    return step("To compare the remedies", "compare", data, flags=flags, without=["scheme"])


def scheme_flags(*schemes: str) -> list[str]:
    return [word for scheme in dict.fromkeys(schemes) for word in ("--scheme", scheme)]


def looking_further(data: str, *, is_numeric: bool) -> Step:
    """After models that did not pay."""
    if is_numeric:
        return comparing(data, is_numeric=True)
    own = ["remedy", "base", "metric"]
    return step("To try stronger models, with a threshold", "choose", data, without=own)


def holding_out(name: str, *data: str) -> Step:
    """After a test on the training rows."""
    return step("To test on held-out rows", name, *data, without=["folds", "keep"])


def unused(name: str) -> str:
    """A file to write, such that pasting the command destroys nothing."""
    path = Path(name)
    names = (f"{path.stem}-{n}{path.suffix}" if n > 1 else name for n in count(1))
    return next(each for each in names if not os.path.lexists(each))


def for_page(words: Sequence[str]) -> str:
    """A page is handed on, so a whole path is cut to its part below this folder, or to its name."""

    def cut(word: str) -> str:
        start = re.match(r"(--[\w-]+=)?", word)[0]  # type: ignore[index]
        path = Path(word.removeprefix(start))
        if not (path.is_absolute() and path.name and os.path.exists(path.parent)):
            return word
        own = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path.name
        return start + as_argument(str(own))

    return typed(map(cut, words))


@dataclass
class LeadingOn:
    """A result whose answer ends in a step."""

    result: Any
    step: Step

    def __document__(self, medium: Medium) -> Document:
        document: Document = self.result.__document__(medium)
        command = (for_page if medium == "page" else typed)(self.step.words)
        blocks = [
            replace(block, command=command, lead=self.step.lead)
            if isinstance(block, Answer) and block.ok
            else block
            for block in document.blocks
        ]
        return replace(document, blocks=blocks)
