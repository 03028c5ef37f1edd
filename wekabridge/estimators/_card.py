"""Card: what a model says of itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge._pickling import pickled
from wekabridge.data import Attribute, ColumnSummary, cell_text, feature_columns, has_numeric_class
from wekabridge.jvm import Model
from wekabridge.metrics import (
    METRICS,
    Measures,
    Predictions,
    Rule,
    comparable_among,
    cost_cells,
    leading_among,
    trivial_policies,
)
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Heading,
    Medium,
    Paragraph,
    Reportable,
    Table,
    amount,
    data_name,
    joined,
    members,
    metric_text,
    model_name,
    scheme_block,
)

if TYPE_CHECKING:
    import pandas as pd

_UNRECORDED = (
    "When it was trained, on how many rows, and how well it tested are unknown: Weka's .model "
    "files and our older ones do not record that. New rows cannot be checked for drift."
)


@pickled
class Card(Reportable):
    """What a model learned from, when, how it decides, and how well it tested.

    It holds no training row: no text, no rare label, and no column's most extreme values. What a
    ``.model`` file or an older file does not record is None.

    Attributes
    ----------
    trained : datetime or None
        When it was trained, in UTC.
    source : str
        The name of the training table.
    target, scheme : str
        The name of the class column, and Weka's command line.
    rows : int or None
        The number of training rows that had a class.
    counts : dict or None
        How many of them each class had. It is empty for a numeric class.
    positive : label or None
        The class of interest.
    costs : list of list, or None
        The costs that it was trained for, with a row for each actual class.
    rule : str
        How it decides, in a sentence.
    test_mode : str or None
        How it was tested, if it was.
    tested : dict
        The value of each metric in that test. It is empty for an untested model.
    flagged : float or None
        The share of the rows that it usually calls positive.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> card = wb.WekaClassifier("OneR").fit(data.X, data.y).card
    >>> card.counts, card.positive, card.columns.typical["age"]
    ({'good': 700, 'bad': 300}, 'bad', 33.0)
    """

    #: The name of the metric that it was chosen or tuned for.
    _sought: str | None = None

    def __init__(self, model: Model) -> None:
        header, history, task = model.header, model.history, model.trained_for
        classes = [] if has_numeric_class(header) else header.classes
        self.source, self.target, self.scheme = header.relation, header.target, model.scheme
        self.trained = history and history.trained
        self.rows = sum(history.counts) if history else None
        self.counts = dict(zip(classes, history.counts, strict=False)) if history else None
        self.positive = classes[task.positive] if task and classes else None
        self.costs = None if task is None or task.costs is None else cost_cells(task.costs)
        self.rule = (model.rule or Rule()).describe(classes) if classes else "It predicts a number."
        self.test_mode = history and history.test_mode
        self.tested = dict(history.tested) if history else {}
        self.flagged = history and history.flagged
        self._classes, self._sought = classes, task.metric if task else None
        features = [header.attributes[index] for index in feature_columns(header)]
        summaries = (history and history.columns) or [ColumnSummary()] * len(features)
        self._columns = [_described(*pair) for pair in zip(features, summaries, strict=True)]

    def __repr__(self) -> str:
        return f"<Card of a model of {self.target}, {'tested' if self.tested else 'untested'}>"

    @property
    def columns(self) -> pd.DataFrame:
        """One row per column: its ``kind``, the share ``missing``, and its ``typical`` value.

        That is the median or the commonest label. Numbers and dates have a rounded range from
        ``low`` to ``high``.
        """
        import pandas as pd

        return pd.DataFrame(self._columns).set_index("column")

    def __json__(self) -> dict[str, Any]:
        names = "trained source target scheme rows counts positive costs rule test_mode tested"
        return members(self, f"{names} flagged") | {"columns": self._columns}

    def __document__(self, medium: Medium) -> Document:
        title = f"{data_name(self.source)}: how does this model predict {self.target}?"
        return Document(title, list(self._blocks()))

    def _answer(self) -> Answer:
        text = f"{model_name(self.scheme)} predicts {self.target}."
        if self.trained is None:
            return Answer(f"{text} {_UNRECORDED}")
        if not self.tested:
            return Answer(f"{text} It is untested: `wekabridge assess` tests it on new rows.")
        name = leading_among(self.tested, self._sought)
        text += f" {METRICS[name].title} in its test: {metric_text(name, self.tested[name])}"
        if trivial := self._trivial_values(name):
            policy = max(trivial, key=lambda each: METRICS[name].sign * trivial[each])
            text += (
                f", where the trivial policy ({policy}) has {metric_text(name, trivial[policy])}"
            )
        return Answer(f"{text}. `wekabridge assess` shows whether that holds on new rows.")

    def _trivial_values(self, metric: str) -> dict[str, float]:
        """By policy, from one weighted row for each class. Costs by row would need the rows."""
        if not self.counts or any(isinstance(c, str) for row in self.costs or () for c in row):
            return {}
        codes = np.arange(len(self._classes), dtype=np.int32)
        weights = np.array(list(self.counts.values()), dtype=float)
        rows = Predictions(
            tuple(self._classes), codes, np.eye(len(codes)), codes, weights, codes * 0, codes
        )
        costs = None if self.costs is None else np.array(self.costs, dtype=float)
        positive = self._classes.index(self.positive)
        policies = trivial_policies(rows.classes, costs)
        values = {
            policy.name: Measures(policy.applied_to(rows), costs, positive).value(metric)
            for policy in (policies[weights.argmax()], *policies)  # a tie goes to the largest class
        }
        return {name: value for name, value in values.items() if not np.isnan(value)}

    def _blocks(self) -> Iterator[Block]:
        yield self._answer()
        if self.tested:
            leading = leading_among(self.tested, self._sought)
            names = dict.fromkeys([leading, *comparable_among(self.tested)])
            rows = [[METRICS[n].title, metric_text(n, self.tested[n])] for n in names]
            caption = f"By {self.test_mode}."
            yield Table(["Metric", "Value"], rows, caption, title="Its test", winners=[0])
        yield Heading("How it decides")
        positive = "not recorded" if self.positive is None else self.positive
        usual = "" if self.flagged is None else f" It usually flags {self.flagged:.1%} of rows."
        aim = f"The positive class is {positive}. " if self._classes else ""
        yield Paragraph(aim + self.rule + usual)
        if self.costs is not None:
            rows = [
                [str(label), *(cell if isinstance(cell, str) else amount(cell) for cell in row)]
                for label, row in zip(self._classes, self.costs, strict=True)
            ]
            header, caption = ["Actual", *map(str, self._classes)], "Columns are the predictions."
            yield Table(header, rows, caption, title="The costs")
        yield scheme_block(self.scheme)
        yield Heading("What it learned from")
        about = f"It was trained on the table {data_name(self.source)}"
        if self.trained is not None and self.counts is not None:
            counts = [f"{count:,} of class {label}" for label, count in self.counts.items()]
            about += f" on {self.trained:%Y-%m-%d at %H:%M} UTC. That had {self.rows:,} rows"
            about += f": {joined(counts)}" if counts else ""
        yield Paragraph(f"{about}.")
        yield self._column_table()

    def _column_table(self) -> Table:
        def text(value: Any) -> str:
            return "" if value is None else _rounded(value) if isinstance(value, float) else value

        rows = [
            [
                column["column"],
                column["kind"],
                "" if column["missing"] is None else f"{column['missing']:.1%}",
                *(text(column[key]) for key in ("typical", "low", "high")),
            ]
            for column in self._columns
        ]
        caption = "Typical is the median or the commonest label. Ranges omit the few most extreme."
        header = ["Column", "Kind", "Missing", "Typical", "Low", "High"]
        return Table(header, rows, caption, (0, 1), title="Its columns")


def _rounded(value: float) -> str:
    return amount(value) if 100 <= abs(value) < 1e15 else f"{value:.4g}"


def _described(attribute: Attribute, summary: ColumnSummary) -> dict[str, Any]:
    def value(cell: float | None) -> float | str | None:
        return cell if cell is None or attribute.kind == "numeric" else cell_text(attribute, cell)

    edges = summary.edges or (None,)
    return {
        "column": attribute.name,
        "kind": attribute.kind,
        "missing": summary.shares[-1] if summary.shares else None,
        "typical": value(summary.typical),
        "low": value(edges[0]),
        "high": value(edges[-1]),
    }
