"""Running Weka's attribute evaluators and searches."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jpype
import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, warn
from wekabridge.data import Dataset
from wekabridge.jvm._calls import ThreadPool, calls_java, run
from wekabridge.jvm._catalogue import is_a
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme, build, parse
from wekabridge.jvm._transfer import from_java, ints, to_instances

_PACKAGE = "weka.attributeSelection."
_FILTER = "weka.filters.supervised.attribute.AttributeSelection"


class Found(NamedTuple):
    text: str
    #: The columns that the positions refer to. A transformer has made its own.
    names: list[str]
    selected: list[int]
    #: By position, best first. It is empty unless the search ranks.
    merits: dict[int, float]
    #: Of the best subset, where more is better. It is NaN if the search ranks.
    merit: float


class Selector(NamedTuple):
    """An evaluator with a search that suits it."""

    evaluator: Scheme
    search: Scheme

    @classmethod
    def of(cls, evaluator: str, search: str | None) -> Selector:
        judge = parse(evaluator, "evaluator")
        is_single = is_a(judge.name, _PACKAGE + "AttributeEvaluator")
        usual = _PACKAGE + ("Ranker" if is_single else "BestFirst")
        pair = cls(judge, parse(usual if search is None else search, "search"))
        if is_a(pair.search.name, _PACKAGE + "Ranker") != is_single:
            what = "single attributes" if is_single else "subsets of attributes"
            needed = "Ranker" if is_single else "BestFirst or GreedyStepwise"
            raise InputError(
                f"{judge.short_name} judges {what}, so it needs the search {needed}, not "
                f"{pair.search.short_name}. Leave the search out to get one that suits it."
            )
        return pair

    @classmethod
    def within(cls, filter: Scheme) -> Selector:
        return cls.of(str(filter.value_of("-E")), filter.value_of("-S"))

    @property
    def filter(self) -> Scheme:
        """Weka's filter that keeps the columns which it selects."""
        return Scheme(_FILTER, ("-E", self.evaluator, "-S", self.search))

    @property
    def makes_columns(self) -> bool:
        return is_a(self.evaluator.name, _PACKAGE + "AttributeTransformer")

    def _built(self) -> tuple[Any, Any]:
        return build(self.evaluator), build(self.search)

    @calls_java
    def on_all_rows(self, data: Dataset) -> Found:
        selector = java("Selector")(*self._built())
        text = self._text_of(selector.onAll(to_instances(data)))
        header, ranks = selector.header(), selector.ranks()
        return Found(
            text,
            list(java("Transfer").names(header)),
            [int(i) for i in selector.selectedAttributes() if i != header.classIndex()],
            {int(i): float(merit) for i, merit in (selector.rankedAttributes() if ranks else ())},
            np.nan if ranks else float(selector.merit()),
        )

    @calls_java
    def by_fold(self, data: Dataset, training: Sequence[Ints], seed: int) -> tuple[str, Floats]:
        """Weka's text, and a row for each column.

        The row has the sums of its merits, of its ranks and of the squares of each, or else the
        number of folds that selected it.
        """
        selector = java("Selector")(*self._built())
        rows = jpype.JInt[:, :]([ints(own) for own in training])
        text = self._text_of(selector.byFold(to_instances(data), rows, seed))
        return text, np.column_stack([from_java(tally) for tally in selector.tallies])

    @calls_java
    def merits_alone(self, data: Dataset) -> Floats:
        """What an evaluator of subsets gives each column by itself."""
        task = java("Selector").meritsAlone(build(self.evaluator), to_instances(data))
        merits: Floats = from_java(run(self._in_turn(task)))
        return merits

    @calls_java
    def in_stock_weka(self, arff: Path, class_index: int, folds: int, seed: int) -> str:
        """The text that Weka gives when it reads the data and draws any folds itself."""
        data = run(java("Rerun").read(str(arff), class_index))
        return self._text_of(java("Selector").stock(*self._built(), data, folds, seed))

    def _in_turn(self, task: Any) -> Any:
        return java("Packages").inTurn(str(self.filter), task)

    def _text_of(self, task: Any) -> str:
        with ThreadPool() as pool:
            (text,), complaints = pool.run([self._in_turn(task)])
        for complaint in complaints:
            if "only class attribute present" not in complaint:  # searches try the empty subset
                warn(complaint)
        return str(text)
