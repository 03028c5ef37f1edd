"""Options that were typed where they can change nothing. The command runs, and says so."""

from collections.abc import Iterable

import click
from click.core import ParameterSource

from wekabridge._errors import warn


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


def warn_of_idle(names: Iterable[str], reason: str) -> None:
    """Warn of those of the named options that were typed."""
    idle = set(names)
    if flags := [flag for name, flag in typed_options().items() if name in idle]:
        warn(f"{', '.join(flags)} {'have' if flags[1:] else 'has'} no effect here: {reason}.")


def warn_of_all_but(names: Iterable[str], reason: str) -> None:
    warn_of_idle(typed_options().keys() - set(names), reason)
