"""Options that several commands share."""

import contextlib
import dataclasses
import functools
import inspect
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wekabridge._errors import InputError
from wekabridge.cli._printing import print_json, print_text, tell

if TYPE_CHECKING:
    from wekabridge.data._dataset import Dataset
    from wekabridge.data._tables.options import ReadOptions

#: The words of the running command, which a report shows.
invocation: list[str] = []

DATA_HELP = (
    "An ARFF, KEEL, CSV, xlsx or Parquet file, or a sample: credit-g, iris, screening, vehicles, "
    "mail."
)
SCHEME_HELP = "A Weka classifier, such as 'J48 -C 0.1'."

Data = Annotated[str, Argument(help=DATA_HELP, metavar="DATA")]
Scheme = Annotated[str, Option(help=SCHEME_HELP)]
Seed = Annotated[int, Option(help="Weka's seed for the folds.")]
Folds = Annotated[int, Option(help="The number of cross-validation folds.")]
OptionalFolds = Annotated[
    int | None, Option(help="The number of cross-validation folds.  [default: 10]")
]
Split = Annotated[
    float | None, Option(help="In place of folds: the percentage of rows to train on.")
]
Test = Annotated[
    str | None, Option(help="In place of folds: a file of rows to test on.", metavar="FILE")
]
Costs = Annotated[
    str | None, Option(help="'bad=5', 'balanced', '[0 1; 5 0]' (rows actual) or a .cost file.")
]
Jobs = Annotated[
    int, Option("--jobs", "--n-jobs", help="How many folds to train at once; -1 is every core.")
]
Json = Annotated[bool, Option("--json", help="Print JSON in place of text.")]


@dataclass
class Reading:
    """How to read the data. The fields are options."""

    target: Annotated[str | None, Option(help="The class column.  [default: the last]")] = None
    positive: Annotated[
        str | None, Option(help="The class of interest.  [default: the minority]")
    ] = None
    types: Annotated[
        list[str] | None,
        Option(
            "--type",
            metavar="COLUMN=TYPE",
            help="numeric, nominal, string, date or ignore. Repeatable.",
        ),
    ] = None
    format: Annotated[
        str | None, Option(help="arff, keel, csv, xlsx or parquet.  [default: by ending]")
    ] = None
    encoding: Annotated[str | None, Option(help="Of a text file, such as cp1252.")] = None
    separator: Annotated[str | None, Option(help="Between the fields of a CSV file.")] = None
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row holds names.")
    ] = None
    skip_rows: Annotated[int | None, Option(help="The number of lines above the table.")] = None
    sheet: Annotated[str | None, Option(help="Of a workbook.  [default: the largest]")] = None
    date_format: Annotated[str | None, Option(help="Such as dd/MM/yyyy.")] = None
    missing: Annotated[list[str] | None, Option(help="A text that means missing. Repeatable.")] = (
        None
    )

    @property
    def keywords(self) -> dict[str, Any]:
        """The given options, as arguments of ``load``."""
        given = {
            name: value
            for name, value in vars(self).items()
            if value not in (None, []) and name != "positive"
        }
        if self.types:
            if not all("=" in item for item in self.types):
                raise InputError("Write --type as COLUMN=TYPE, such as --type id=ignore.")
            given["types"] = dict(item.rsplit("=", 1) for item in self.types)
        return given

    @property
    def flags(self) -> list[str]:
        """The given options, as they would be typed."""
        words = []
        for name in self.keywords:
            value, flag = (
                getattr(self, name),
                "--type" if name == "types" else f"--{name.replace('_', '-')}",
            )
            if name == "header":
                words.append(flag if value else "--no-header")
            else:
                words += [
                    f"{flag}={item}" for item in (value if isinstance(value, list) else [value])
                ]
        return words

    @property
    def options(self) -> "ReadOptions":
        from wekabridge.data._tables.options import ReadOptions

        return ReadOptions(
            **{name: value for name, value in self.keywords.items() if name != "target"}
        )

    def load(self, source: Any) -> "Dataset":
        from wekabridge.data._loading import load

        return load(source, **self.keywords)

    def load_like(self, source: str | None, header: "Dataset") -> "Dataset | None":
        from wekabridge.data._loading import load_like

        return None if source is None else load_like(source, header, self.options)


@dataclass
class Showing:
    """Where the result goes. The fields are options."""

    json: Json = False
    report: Annotated[
        str | None, Option(metavar="FILE.html", help="Also write a self-contained page.")
    ] = None
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Also write the plots, as .png, .svg or .pdf.")
    ] = None

    def __post_init__(self) -> None:
        if self.report is not None or self.plot is not None:
            from wekabridge.report import _output

            for path, endings in (
                (self.report, _output.PAGE_FORMATS),
                (self.plot, _output.PLOT_FORMATS),
            ):
                if path is not None:
                    _output.check_ending(path, endings)

    def show(self, result: Any, values: Callable[[], Any], *, ok: bool = True) -> None:
        """Print the result, or ``values()`` as JSON; write its files; exit with 1 unless ``ok``."""
        from wekabridge.report import _output

        if self.json:
            print_json(values())
        else:
            print_text(result)
        if self.report is not None:
            _output.save_report(result, self.report, shlex.join(["wekabridge", *invocation]))
            tell(f"Wrote {self.report}")
        if self.plot is not None:
            _output.save_plots(result, self.plot)
            tell(f"Wrote {self.plot}")
        if not ok:
            raise SystemExit(1)


def typed_value(text: str) -> Any:
    """A number or a truth value if the text is one."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Spread each Reading or Showing parameter into the options that it stands for."""
    own = inspect.signature(function).parameters.values()
    groups = {p.name: p.annotation for p in own if p.annotation in (Reading, Showing)}
    spread = [p for p in own if p.name not in groups]
    spread += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]

    @functools.wraps(function)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{f.name: given.pop(f.name) for f in dataclasses.fields(group)})
        try:
            function(**given)
        except KeyboardInterrupt:
            raise SystemExit(130) from None

    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in spread])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in spread}
    return run
