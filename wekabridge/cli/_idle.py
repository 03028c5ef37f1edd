"""Options that were typed where they can change nothing. They are refused, never ignored."""

from collections.abc import Iterable

import click
from click.core import ParameterSource

from wekabridge._errors import InputError


def typed_options() -> dict[str, str]:
    """The flag of each option on this command line, by its parameter's name."""
    context = click.get_current_context()
    return {
        str(option.name): (
            option.secondary_opts[0]
            if option.secondary_opts and not context.params[str(option.name)]
            else option.opts[0]
        )
        for option in context.command.params
        if isinstance(option, click.Option)
        and context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
    }


def refuse_idle(names: Iterable[str], reason: str) -> None:
    """Refuse those of the named options that were typed."""
    idle = set(names)
    if flags := [flag for name, flag in typed_options().items() if name in idle]:
        verb, them = ("have", "them") if flags[1:] else ("has", "it")
        raise InputError(f"{', '.join(flags)} {verb} no effect here: {reason}. Leave {them} out.")


def refuse_all_but(names: Iterable[str], reason: str) -> None:
    refuse_idle(typed_options().keys() - set(names), reason)
