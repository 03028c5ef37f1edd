"""A command that refuses the slips which click would let pass without a word."""

from __future__ import annotations

import glob
import os
from collections import Counter
from pathlib import Path
from typing import Any

import click

from wekabridge._errors import InputError, listed


class OutputFile(click.types.StringParamType):
    """The type of a parameter that names a file to write."""


#: The inputs that may be given as patterns. Costs may not, as "[0 1; 5 0]" would be one.
_PATTERNS = ("data", "source", "test", "model", "result", "results")
_INPUTS = (*_PATTERNS, "costs")
#: Where a context keeps the value of each option as it was typed.
TYPED_VALUES = "wekabridge.typed"


class StrictCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            values, _, given = self.make_parser(ctx).parse_args(list(args))
        except click.NoSuchOption as error:
            if error.option_name.startswith("--") or not {"--scheme", "--base"} & set(args):
                raise
            raise InputError(
                f"There is no option {error.option_name}. Put a scheme and its options in quotes, "
                'as in --scheme "J48 -C 0.1".'
            ) from None
        for option, count in Counter(given).items():
            if count > 1 and not option.multiple:
                advice = " Join them: --costs a=5,b=2." if option.name == "costs" else ""
                raise InputError(f"{ctx.info_name} takes {option.opts[0]} only once.{advice}")
        ctx.meta[TYPED_VALUES] = values
        rest = super().parse_args(ctx, args)
        for name in ctx.params.keys() & _PATTERNS:
            ctx.params[name] = _expanded(ctx.params[name])
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        inputs = [path for name in _INPUTS for path in _paths(ctx.params.get(name))]
        written: dict[Path, str] = {}
        for parameter in self.params:
            if isinstance(parameter.type, OutputFile):
                for output in _paths(ctx.params[str(parameter.name)]):
                    _check_apart(output, inputs)
                    flag, place = (
                        parameter.opts[0],
                        Path(os.path.normcase(os.path.realpath(output))),
                    )
                    if place in written:
                        raise InputError(
                            f"{written[place]} and {flag} would both write {output}, and one would "
                            "destroy the other. Give each its own name."
                        )
                    written[place] = flag
        return super().invoke(ctx)


def _expanded(value: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
    """Windows' shells leave ``*.arff`` to the program.

    click would expand every word, and so turn ``--missing ?`` into the name of a file.
    """
    if not isinstance(value, str):
        return value and tuple(path for pattern in value for path in _matches(pattern))
    first, *others = _matches(value)
    if others:
        raise InputError(f"{value} must name one file, but matches {listed([first, *others])}.")
    return first


def _matches(pattern: str) -> list[str]:
    (path,) = _paths(pattern)
    if os.path.exists(path):
        return [pattern]
    return sorted(glob.glob(path, recursive=True)) or [pattern]  # noqa: PTH207


def _paths(value: str | tuple[str, ...] | None) -> list[str]:
    given = [value] if isinstance(value, str) else value or ()
    return [os.path.expanduser(path) for path in given]  # noqa: PTH111


def _check_apart(output: str, inputs: list[str]) -> None:
    from wekabridge.io import format_of

    folder = Path(output).parent
    for source in filter(os.path.exists, inputs):
        if os.path.exists(output) and Path(source).samefile(output):
            raise InputError(f"Writing {output} would destroy the input. Choose another name.")
        if os.path.isdir(folder) and format_of(output) and folder.samefile(source):
            raise InputError(f"The next run would take {output} for data. Write it elsewhere.")
