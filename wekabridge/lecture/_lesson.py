"""What a demo is made of."""

from __future__ import annotations

import inspect
import shlex
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, class_index
from wekabridge.experiments import Evaluation
from wekabridge.jvm import parse
from wekabridge.metrics import matrix_text, measures_of, titles_of
from wekabridge.report import Plot, Table, figure

_HEADLINE = ("accuracy", "precision", "recall", "f1", "roc_auc")


@dataclass(frozen=True)
class Source:
    """The data, with how to load it again in Python and on the command line."""

    name: str
    data: Dataset
    keywords: Mapping[str, Any] = field(default_factory=dict)
    flags: str = ""

    @property
    def arff(self) -> str:
        return f"{Path(self.name).stem.lstrip('-')}-demo.arff"


@dataclass
class Lesson:
    """One demo's outcome. A presenter fills it in from the experiment's results."""

    name: str
    source: Source
    positive: Any
    code: str
    #: Whether the lecture's claim holds on this data; None if the demo could not run.
    holds: bool | None = None
    #: The values for the blanks in the demo's text.
    facts: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    preparation: list[str] = field(default_factory=list)
    #: Command lines for Weka, and the result that each gives.
    commands: dict[str, Evaluation] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.commands.values())

    def conclude(self, holds: Any, **facts: Any) -> None:
        self.holds, self.facts = bool(holds), {"positive": self.positive, **facts}

    def draw(self, plot: Callable[[Any], Any]) -> None:
        self.plots.append(Plot(plot, ""))

    def tabulate(
        self, results: Mapping[str, Evaluation], metrics: Sequence[str] = _HEADLINE
    ) -> dict[str, dict[str, float]]:
        """Show the results side by side, and return each one's figures."""
        figures = {name: measures_of(result).for_positive() for name, result in results.items()}
        rows = [[name, *(figure(m, own[m]) for m in metrics)] for name, own in figures.items()]
        self.tables.append(Table(["Model", *titles_of(metrics)], rows))
        return figures

    def in_weka(self, *results: Evaluation, file: str | None = None) -> None:
        """Add the command lines of those results that Weka can give with one."""
        for result in results:
            if len(set(result.schemes)) == 1 and result.scheme.startswith("weka."):
                scheme = parse(result.scheme, "classifier")
                target = str(class_index(self.source.data) + 1)
                general = [
                    "-t",
                    file or self.source.arff,
                    "-c",
                    target,
                    "-x",
                    "10",
                    "-s",
                    "1",
                    "-o",
                    "-v",
                ]
                if (costs := measures_of(result).costs) is not None:
                    rows = matrix_text(costs)[1:-1].split("; ")
                    lines = shlex.join([f"{len(rows)} {len(rows)}", *rows])
                    self.preparation.append(f"printf '%s\\n' {lines} > demo.cost")
                    general += ["-m", "demo.cost"]
                self.commands[shlex.join(["java", scheme.name, *general, *scheme.arguments()])] = (
                    result
                )

    @property
    def script(self) -> str:
        """The commands with all that they need, for a POSIX shell."""
        convert = shlex.join(["wekabridge", "convert", self.source.name, self.source.arff])
        setup = [
            'export CLASSPATH="$(wekabridge doctor --class-path)"',
            f"{convert} {self.source.flags}".strip(),
        ]
        return "\n".join([*setup, *dict.fromkeys(self.preparation), *self.commands])

    def values(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "data": self.source.name,
            "holds": self.holds,
            "facts": self.facts,
            "tables": [[table.header, *table.rows] for table in self.tables],
            "python": self.code,
            "weka": self.script if self.commands else None,
        }


@dataclass(frozen=True)
class Demo:
    """``experiment`` uses the public interface only, since its body is the code that is shown."""

    sample: str
    experiment: Callable[[Dataset, Any], Any]
    present: Callable[[Any, Lesson], None]

    def code(self, source: Source, positive: Any) -> str:
        arguments = ", ".join(
            [repr(source.name), *(f"{k}={v!r}" for k, v in source.keywords.items())]
        )
        body = textwrap.dedent(inspect.getsource(self.experiment).partition(":\n")[2])
        start, _, returned = body.rpartition("return ")
        imports = ("import numpy as np\n" if "np." in body else "") + "import wekabridge as wb"
        return (
            f"{imports}\n\ndata = wb.load({arguments})\npositive = {positive!r}\n{start}found = "
            f"{returned.rstrip()}"
        )
