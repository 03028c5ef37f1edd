"""What a demo is made of."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wekabridge.data import Dataset
from wekabridge.evaluation import Evaluation
from wekabridge.lecture._in_weka import Source, WekaRun, shell_script
from wekabridge.lecture._wording import Wording
from wekabridge.metrics import measures_of, titles_of
from wekabridge.preprocessing import Selection
from wekabridge.report import Plot, Stepper, Table, metric_text

_HEADLINE = ("accuracy", "precision", "recall", "f1", "roc_auc")
_SCORES = "pd.DataFrame({name: r.per_class.loc[positive] for name, r in results.items()}).T"
_CURVES = "ax = None\nfor name, result in results.items():\n    ax = result.plot_roc(ax, name=name)"


@dataclass(frozen=True)
class Demo:
    """``experiment`` uses the public interface only, since its body is the code that is shown."""

    sample: str
    experiment: Callable[[Dataset, Any], Any]
    present: Callable[[Any, Lesson], None]
    #: Code to follow the experiment's body: an expression for its results, and lines that draw.
    shown: str = _SCORES
    drawn: str = _CURVES

    @property
    def body(self) -> str:
        lines = textwrap.dedent(inspect.getsource(self.experiment).partition(":\n")[2])
        return lines.rpartition("return ")[0]


def imports_for(code: str) -> str:
    needed = {"np.": "import numpy as np\n", "pd.": "import pandas as pd\n"}
    return "".join(line for use, line in needed.items() if use in code) + "import wekabridge as wb"


@dataclass
class Lesson:
    """One demo's outcome. A presenter fills it in from the experiment's results."""

    name: str
    demo: Demo
    source: Source
    positive: Any
    #: Whether the data shows what the demo is about; None if the demo could not run.
    holds: bool | None = None
    #: The keys of the sentences that conclude it.
    verdicts: Sequence[str] = ()
    #: The values for the blanks in the demo's text.
    facts: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    #: What draws each plot, by the key of its caption.
    plots: dict[str, Plot] = field(default_factory=dict)
    stepper: Callable[[Wording], Stepper] | None = None
    #: The results for the sliders, and those of them that Weka's Explorer can give.
    results: dict[str, Evaluation] = field(default_factory=dict)
    runs: list[WekaRun] = field(default_factory=list)
    #: A ranking on all rows, which the Explorer gives under Select attributes.
    selection: Selection | None = None

    @property
    def ok(self) -> bool:
        return all(each.ok for each in [*self.results.values(), self.selection] if each is not None)

    @property
    def models(self) -> tuple[object, ...]:
        """It is equal for two lessons that have the same sliders and the same runs in Weka."""
        runs = [(run.name, run.result.scheme, run.prefilter, run.costs) for run in self.runs]
        return self.source.name, self.positive, list(self.results), runs

    def conclude(self, holds: Any, *verdicts: str, **facts: Any) -> None:
        self.holds, self.facts = bool(holds), {"positive": self.positive, **facts}
        self.verdicts = verdicts or ["holds" if holds else "fails"]

    def draw(self, plot: Callable[[Any], Any], caption: str = "plot", width: float = 5.4) -> None:
        self.plots[caption] = Plot(plot, "", (width, 4.4))

    def record(self, results: Mapping[str, Evaluation]) -> dict[str, dict[str, float]]:
        """Offer the results in the sliders and in Weka, and return each one's metrics."""
        self.results |= results
        self.runs += [WekaRun(name, r) for name, r in results.items() if WekaRun.can_give(r)]
        return {name: measures_of(result).for_positive() for name, result in results.items()}

    def tabulate(
        self, results: Mapping[str, Evaluation], metrics: Sequence[str] = _HEADLINE
    ) -> dict[str, dict[str, float]]:
        """Record the results, and show them side by side."""
        values = self.record(results)
        rows = [[name, *(metric_text(m, own[m]) for m in metrics)] for name, own in values.items()]
        self.tables.append(Table(["Model", *titles_of(metrics)], rows))
        return values

    def experiment_code(self, path: str | None = None) -> str:
        """``path`` replaces the name that the data was given by."""
        keywords = (f"{key}={value!r}" for key, value in self.source.keywords.items())
        arguments = ", ".join([repr(path or self.source.name), *keywords])
        return f"data = wb.load({arguments})\npositive = {self.positive!r}\n{self.demo.body}"

    @property
    def code(self) -> str:
        code = f"{self.experiment_code()}print({self.demo.shown})"
        return f"{imports_for(code)}\n\n{code}"

    @property
    def script(self) -> str | None:
        return shell_script(self.source, self.runs, self.selection) if self.runs else None

    def values(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "data": self.source.name,
            "holds": self.holds,
            "facts": self.facts,
            "tables": [[table.header, *table.rows] for table in self.tables],
            "python": self.code,
            "weka": self.script,
            "explorer": {run.name: run.configuration for run in self.runs},
        }
