"""How Weka itself gives a demo's results, in its Explorer and on its command line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from wekabridge._shell import as_argument, typed
from wekabridge.data import Dataset, class_index
from wekabridge.evaluation import Evaluation, rounded_as_weka, run_of
from wekabridge.jvm import OUR_FILTERS, OUR_SMOTE, PACKAGE_SMOTE, Scheme, parse
from wekabridge.metrics import matrix_text, measures_of
from wekabridge.preprocessing import Selection, printed_values
from wekabridge.report import amount
from wekabridge.schemes import SKIP_GAPS

#: The columns of Weka's "Detailed Accuracy By Class" that a student compares.
_BY_CLASS = {"Precision": "precision", "Recall": "recall", "F-Measure": "f1", "ROC Area": "roc_auc"}


@dataclass(frozen=True)
class Source:
    """The data, with how to load it again in Python and on the command line."""

    name: str
    data: Dataset
    keywords: dict[str, Any] = field(default_factory=dict)
    flags: Sequence[str] = ()
    #: Whether ``name`` is an ARFF file that we wrote, which needs no converting.
    is_ready: bool = False

    @property
    def stem(self) -> str:
        return Path(self.name).stem.lstrip("-")

    @property
    def arff(self) -> str:
        return self.name if self.is_ready else f"{self.stem}-demo.arff"

    @property
    def converting(self) -> list[str]:
        """The words of the command that writes ``arff``."""
        return ["wekabridge", "convert", as_argument(self.name), self.arff, *self.flags]

    @property
    def conversion(self) -> str:
        return typed(self.converting)


@dataclass(frozen=True)
class WekaRun:
    """A result of 10-fold cross-validation with seed 1."""

    name: str
    result: Evaluation
    #: The command line of a filter that was applied to all the rows first.
    prefilter: str | None = None

    @staticmethod
    def can_give(result: Evaluation) -> bool:
        is_wekas_test = run_of(result).task.design.key == "folds:10"
        return is_wekas_test and len(set(result.schemes)) == 1 and result.scheme.startswith("weka.")

    @property
    def _stock(self) -> Scheme:
        return _with_official_smote(parse(self.result.scheme, "classifier"))

    @property
    def _stock_filters(self) -> list[Scheme]:
        return [_with_official_smote(parse(self.prefilter, "filter"))] if self.prefilter else []

    @property
    def configuration(self) -> str:
        """What the Explorer takes under "Enter configuration"."""
        return str(self._stock)

    @property
    def filter_configuration(self) -> str:
        return "".join(map(str, self._stock_filters))

    @property
    def needs(self) -> set[str]:
        """What must be added to Weka: "package", which is its official SMOTE, or our "plugin"."""
        names = {part.name for each in [self._stock, *self._stock_filters] for part in each.walk()}
        ours = {"plugin" for name in names if name.startswith(OUR_FILTERS)}
        return ours | ({"package"} if PACKAGE_SMOTE in names else set())

    @property
    def costs(self) -> str | None:
        matrix = self.result.costs
        return None if matrix is None else matrix_text(matrix.to_numpy())

    @property
    def expected(self) -> dict[str, str]:
        """Some of Weka's output, under its own headings and with its own rounding."""
        measures = measures_of(self.result)
        values = {"Correctly Classified": amount(measures.confusion.trace())}
        values |= {title: rounded_as_weka(measures.value(m), 3) for title, m in _BY_CLASS.items()}
        return values | ({"Total Cost": amount(self.result.total_cost)} if self.costs else {})


def _with_official_smote(scheme: Scheme) -> Scheme:
    """Ours gives the same rows, unless it has an option that the package lacks."""
    scheme = scheme.map_members(_with_official_smote)
    is_same = scheme.name == OUR_SMOTE and not {"-R", SKIP_GAPS} & set(scheme.options)
    return replace(scheme, name=PACKAGE_SMOTE) if is_same else scheme


def first_ranked(found: Selection, count: int = 3) -> list[list[str]]:
    """The place, the name and the merit of the best columns, with Weka's own rounding."""
    merits = printed_values(found.summary().splitlines()).values()
    best = zip(found.ranking.index[:count], merits, strict=False)
    return [[str(place), name, merit] for place, (name, merit) in enumerate(best, 1)]


def shell_script(source: Source, runs: Sequence[WekaRun], selection: Selection | None) -> str:
    """The runs with all that they need, for a POSIX shell and the Weka that comes with us."""
    line = partial(typed, posix=True)
    lines = ['export CLASSPATH="$(wekabridge doctor --class-path)"', line(source.converting)]
    target = ["-c", str(class_index(source.data) + 1)]
    for run in runs:
        file, scheme = source.arff, parse(run.result.scheme, "classifier")
        if run.prefilter:
            file = "leaky-demo.arff"
            options = ["--filter", run.prefilter, f"--target={source.data.target}"]
            lines.append(line(["wekabridge", "resample", source.arff, file, *options]))
        general = ["-t", file, *target, *"-x 10 -s 1 -o -v".split()]
        if run.costs:
            rows = run.costs[1:-1].split("; ")
            words = line([f"{len(rows)} {len(rows)}", *rows])
            lines.append(f"printf '%s\\n' {words} > demo.cost")
            general += ["-m", "demo.cost"]
        lines.append(line(["java", scheme.name, *general, *scheme.arguments()]))
    if selection is not None:
        general = ["-i", source.arff, *target, "-s", selection.search]
        lines.append(line(["java", *selection.evaluator.split(), *general]))
    return "\n".join(dict.fromkeys(lines))
