"""Options that several commands share."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import click

from wekabridge import report
from wekabridge._errors import InputError
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._modelling import Modelling
from wekabridge.cli._next import LeadingOn, Step, for_page
from wekabridge.cli._printing import print_json, print_text, tell
from wekabridge.data import READ_OPTIONS, ReadOptions, flag_of

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.splits import DesignRequest

Command = Callable[..., None]

_DATA_HELP = (
    "Data is an ARFF, KEEL, CSV, xlsx or Parquet file, a folder or zip of KEEL's partitions, "
    "or a sample: credit-g, iris, screening, vehicles, mail."
)
SCHEME_HELP = "Use this Weka classifier, such as 'J48 -C 0.1'."


def data_command(function: Command) -> click.Command:
    # A decorator from click.command keeps its first docstring, so it cannot be shared.
    return click.command(cls=StrictCommand, epilog=_DATA_HELP)(function)


scheme = click.option("--scheme", default="J48", help=SCHEME_HELP)
costs = click.option(
    "--costs",
    help="Say what mistakes cost: 'bad=5', 'fraud=COLUMN', 'balanced', '[0 1; 5 0]' with a "
    "row for each actual class, or a .cost file.",
)
remedy = click.option(
    "--remedy", metavar="NAME", help="Apply this remedy to --base, in place of --scheme."
)
base = click.option("--base", default="J48", help="Apply --remedy to this Weka classifier.")
keep = click.option(
    "--keep",
    multiple=True,
    metavar="COLUMN",
    help="Carry this column through to the written rows, as it was typed. Repeatable.",
)
by = click.option(
    "--by", metavar="COLUMN", help="Also give the metrics for each value of this column."
)
jobs = click.option(
    "--jobs",
    default=-1,
    help="Train on this many threads. With -1, every core is used.",
)


def _use_stock(context: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given:
        from wekabridge.jvm import configure, wants_stock

        context.call_on_close(functools.partial(configure, stock=wants_stock()))
        configure(stock=True)


stock = click.option(
    "--stock",
    is_flag=True,
    expose_value=False,
    callback=_use_stock,
    help="Use only Weka's own classes. The results are the same, but slower on large tables.",
)
json = click.option("--json", is_flag=True, help="Print JSON in place of text.")


@dataclass
class Reading:
    """How to read the data."""

    target: str | int | None
    positive: str | None
    options: ReadOptions
    partitioning: str | None

    @property
    def keywords(self) -> dict[str, Any]:
        """The given options, as arguments of ``load``."""
        given = {"target": self.target, **self.options.given(), "partitioning": self.partitioning}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def flags(self) -> list[str]:
        """The given options, as they would be typed."""
        words = []
        for name, value in self.keywords.items():
            flag = flag_of(name)
            if isinstance(value, bool):
                words.append(flag if value else flag.replace("--", "--no-"))
            elif isinstance(value, dict):
                words += [f"{flag}={column}={item}" for column, item in value.items()]
            else:
                items = value if isinstance(value, list) else [value]
                words += [f"{flag}={item}" for item in items]
        return words

    def load(
        self,
        source: Any,
        design: "DesignRequest | None" = None,
        *,
        needs_class: bool = True,
    ) -> "Dataset":
        from wekabridge.io import load_with

        # With a design, a task follows, and lists all that must be settled in one message.
        aside = [] if design is None else design.columns
        return load_with(
            source,
            self.options,
            self.target,
            self.partitioning,
            aside,
            stops=design is None,
            needs_class=needs_class,
        )


def _design(
    folds: str | None = None,
    fold_column: str | None = None,
    preserve_order: bool = False,
    **others: Any,
) -> "DesignRequest":
    """The flags that are not named here are the request's own fields."""
    from wekabridge.splits import FOLD_WORDS, Column, DesignRequest

    given = None if folds is None else typed_value(folds)
    if isinstance(given, str) and given.casefold() not in FOLD_WORDS:
        raise InputError(
            f"--folds takes a number, {' or '.join(FOLD_WORDS)}, not {given!r}. For a column "
            "that holds each row's fold, use --fold-column."
        )
    if fold_column is not None:
        if given is not None:
            raise InputError("Choose one way to test: --folds or --fold-column.")
        given = Column(fold_column)
    return DesignRequest(folds=given, shuffle=not preserve_order, **others)


@dataclass
class Showing:
    """Where the result goes."""

    json: bool = False
    report: str | None = None
    plot: str | None = None

    def __post_init__(self) -> None:
        if self.report is not None or self.plot is not None:
            for path, endings in (
                (self.report, report.PAGE_FORMATS),
                (self.plot, report.PLOT_FORMATS),
            ):
                if path is not None:
                    report.check_ending(path, endings)

    def show(
        self,
        result: Any,
        values: Callable[[], Any] | None = None,
        *,
        ok: bool = True,
        then: Step | None = None,
    ) -> None:
        """Print the result, write its files, and exit with 1 unless ``ok``.

        ``values`` gives the JSON of a plain document, which has none of its own. ``then`` is the
        command that its answer leads on to.
        """
        told = result if then is None else LeadingOn(result, then)
        if self.json:
            print_json(result.__json__() if values is None else values())
        else:
            print_text(told)
        if self.report is not None:
            words = click.get_current_context().obj
            report.save_report(told, self.report, for_page(["wekabridge", *words]))
            tell(f"Wrote {self.report}")
        if self.plot is not None:
            report.save_plots(result, self.plot)
            tell(f"Wrote {self.plot}")
        if not ok:
            raise SystemExit(1)


def typed_value(text: str) -> Any:
    """A number or a truth value if the text is one."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _bundled(
    name: str, bundle: Callable[..., Any], *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """Add the options to a command, which gets them as one argument that ``bundle`` makes."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            values = {key: given.pop(key) for key in keys}
            command(**given, **{name: bundle(**values)})

        decorated: Any = run
        for option in reversed(options):
            decorated = option(decorated)
        keys = [option.name for option in decorated.__click_params__[-len(options) :]]
        return cast(Command, decorated)

    return decorate


def _reading(
    target: str | None, positive: str | None, partitioning: str | None, **options: Any
) -> Reading:
    return Reading(target, positive, ReadOptions(**options), partitioning)


def _reading_flag(name: str) -> Callable[[Command], Command]:
    flag, (kind, help, _) = flag_of(name), READ_OPTIONS[name]
    if name == "as_is":
        return click.option(flag, name, is_flag=True, default=None, help=help)
    if kind is bool:
        return click.option(f"{flag}/--no-{flag[2:]}", name, default=None, help=help)
    repeatable = functools.partial(click.option, multiple=True, help=f"{help} Repeatable.")
    if kind is list:
        return repeatable(flag, name, callback=lambda _, __, texts: texts or None)
    if kind is dict:
        return repeatable(flag, name, metavar="COLUMN=TYPE", callback=_types_by_column)
    return click.option(flag, name, type=kind, help=help)


def _types_by_column(_: click.Context, __: click.Parameter, items: Sequence[str]) -> dict[str, str]:
    if not all("=" in item for item in items):
        raise InputError("Write --type as COLUMN=TYPE, such as --type id=ignore.")
    return dict(item.rsplit("=", 1) for item in items)


reading = _bundled(
    "reading",
    _reading,
    click.option("--target", help="Take the class from this column.  [default: the last]"),
    click.option(
        "--positive", help="Treat this class as the positive one.  [default: the minority]"
    ),
    *map(_reading_flag, READ_OPTIONS),
    click.option(
        "--partitioning",
        help="Use this partitioning, such as 10, of a KEEL folder or zip that has several.",
    ),
)
_fold_column = click.option(
    "--fold-column", metavar="COLUMN", help="Take each row's fold from this column."
)
_groups = click.option(
    "--groups", metavar="COLUMN", help="Never divide rows that have the same value in this column."
)
_time = click.option(
    "--time",
    metavar="COLUMN",
    help="Order the rows by this column, train on the past, and test on what follows.",
)
_seed = click.option("--seed", type=int, help="Use this seed to divide the rows.  [default: 1]")
design = _bundled(
    "design",
    _design,
    click.option(
        "--folds",
        metavar="N|loo|training",
        help="Cross-validate with N folds, leave one row out, or test on the training rows.  "
        "[default: 10, or KEEL's own folds]",
    ),
    _fold_column,
    click.option(
        "--split",
        type=float,
        help="Train on this percentage of the rows and test on the rest, in place of folds.",
    ),
    click.option("--preserve-order", is_flag=True, help="Do not shuffle the rows before --split."),
    click.option("--repeats", default=1, help="Repeat the test with one seed after another."),
    click.option(
        "--test", metavar="FILE", help="Test on the rows of this file, in place of folds."
    ),
    _groups,
    _time,
    _seed,
)
#: For the commands that draw folds only within the rows that they are given.
training_design = _bundled("design", _design, _groups, _time, _fold_column)
explaining_design = _bundled("design", _design, _groups, _time, _seed)
modelling = _bundled(
    "modelling",
    Modelling,
    scheme,
    remedy,
    base,
    click.option(
        "--threshold",
        metavar="T|costs|METRIC",
        help="Call a row positive from this score up, decide by --costs, or tune for a metric.",
    ),
    click.option(
        "--calibrate", is_flag=True, help="Turn the scores into probabilities, on inner folds."
    ),
)
showing = _bundled(
    "showing",
    Showing,
    json,
    click.option(
        "--report",
        type=OutputFile(),
        metavar="FILE.html",
        help="Also write a report, as one self-contained HTML page.",
    ),
    click.option(
        "--plot",
        type=OutputFile(),
        metavar="FILE",
        help="Also write the plots, as .png, .svg or .pdf.",
    ),
)
