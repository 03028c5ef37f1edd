"""Explanation: a model's tree and the columns that it relies on, or one row's reasons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wekabridge import report
from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge._types import Label
from wekabridge.report import (
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Table,
    TreeNode,
    folded_tree,
    joined,
    members,
    number,
    tree_lines,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_SHOWN_COLUMNS = 20
#: The most ends and levels of a tree: in text, and in a drawing.
_PRINTED, _DRAWN = (30, 12), (14, 4)
_SHARED = (
    "Columns that say the same thing stand in for each other, and each then looks unimportant. An "
    "importance is what the model relies on, and need not be a cause."
)
_TREE = (
    "A leaf gives its class, its training rows, and how many of those are of another class. Dashed "
    "boxes are folded branches."
)
_REASONS = (
    "A contribution is what a column adds by having this row's value in place of the typical one. "
    "It says what the model does, and need not be a cause."
)


@pickled
@dataclass(frozen=True, eq=False)
class RowReasons:
    number: int
    score: float
    typical_score: float
    predicted: Any
    #: By column: its ``value`` and the ``typical`` one as text, and its ``contribution``.
    table: pd.DataFrame
    path: list[str] | None


@pickled
class Explanation(Reportable):
    """The result of :func:`explain`.

    Attributes
    ----------
    importances : DataFrame or None
        For each column, with the largest first: the ``importance``, which is how much worse the
        metric gets when that column is shuffled, and its ``std`` over five shuffles. It is None
        without data.
    tree : str or None
        The main branches as text. It is None if the model is no single tree.
    positive : label or None
        The class that the importances are measured for. It is None without data.
    notes : list of str
        What was done to the table.
    flagged : DataFrame or None
        The ten rows that a fitted model of ours flags with the highest ``score``, each with its
        three largest reasons.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.explain("J48", "iris").tree.splitlines()[0]
    'petalwidth <= 0.6: Iris-setosa (50.0)'
    """

    def __init__(
        self,
        root: TreeNode | None,
        importances: pd.DataFrame | None,
        title: str,
        account: str,
        positive: Label | None = None,
        notes: Sequence[str] = (),
        flagged: pd.DataFrame | None = None,
        row: RowReasons | None = None,
    ) -> None:
        self.flagged, self._row = flagged, row
        self.importances, self._title, self._account = importances, title, account
        self.positive, self.notes = positive, list(notes)
        self._leaves = root.leaves if root else 0
        self._drawn = None if root is None else folded_tree(root, *_DRAWN)
        self.tree = None if root is None else "\n".join(tree_lines(folded_tree(root, *_PRINTED)))

    @property
    def reasons(self) -> pd.Series | None:
        """For a ``row``: what each column added to its score, with the largest first.

        They add up to ``score - typical_score``.
        """
        return None if self._row is None else self._row.table.contribution

    @property
    def score(self) -> float | None:
        """That row's score for the positive class, or its predicted number."""
        return None if self._row is None else self._row.score

    @property
    def typical_score(self) -> float | None:
        """The score of a row that has each column's median or commonest label."""
        return None if self._row is None else self._row.typical_score

    @property
    def path(self) -> list[str] | None:
        """The conditions that lead that row to its leaf or rule, if the model has those."""
        return None if self._row is None else self._row.path

    def __repr__(self) -> str:
        if self._row is not None:
            return f"<Explanation: the reasons for row {self._row.number}>"
        columns = 0 if self.importances is None else len(self.importances)
        return f"<Explanation: {self._leaves} leaves, importances of {columns} columns>"

    def plot_tree(self, ax: Axes | None = None) -> Axes:
        """Draw the tree. A large one is folded to the branches that hold the most rows.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure of the right size is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        if self._drawn is None:
            raise InputError("This model is no single tree. Use plot_importances.")
        return report.plot_tree(self._drawn, ax)

    def plot_importances(self, ax: Axes | None = None) -> Axes:
        """Draw the importances of the twenty columns that matter most.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        if self.importances is None:
            raise InputError("Importances need rows. Give explain the data too.")
        return report.plot_importances(self.importances.head(_SHOWN_COLUMNS), self._title, ax)

    def plot_reasons(self, ax: Axes | None = None) -> Axes:
        """Draw the twenty largest contributions to the row's score.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        if self._row is None:
            raise InputError("Reasons are those of one row. Give explain a row.")
        table = self._row.table
        shown = table.head(max(1, min(_SHOWN_COLUMNS, int((table.contribution != 0).sum()))))
        added = shown.contribution.set_axis(shown.index + " = " + shown.value)
        return report.plot_ranking(added.rename("Contribution"), set(added.index[added > 0]), ax)

    def __json__(self) -> dict[str, Any]:
        if self._row is not None:
            about = {"row": self._row.number, "predicted": self._row.predicted}
            return about | members(self, "positive score typical_score reasons path notes")
        return members(self, "importances tree positive notes flagged")

    def __document__(self, medium: Medium) -> Document:
        if (row := self._row) is not None:
            return Document(f"The reasons for row {row.number}", list(self._row_blocks(row)))
        flagged = self._flagged_blocks() if medium == "page" else ()
        return Document(
            "What the model has learned", [*self._column_blocks(), *flagged, *self._tree_blocks()]
        )

    def _row_blocks(self, row: RowReasons) -> Iterator[Block]:
        form = ".6g" if self.positive is None else ".3g"
        if self.positive is None:
            answer = f"The model predicts {row.score:{form}} for row {row.number}"
        else:
            called = "unclassified" if row.predicted is None else row.predicted
            answer = f"Row {row.number} is {called}, with a score of {row.score:{form}}"
            answer += f" for {self.positive}"
        yield Paragraph(f"{answer}. A typical row gets {row.typical_score:{form}}.", "finding")
        table = row.table[row.table.contribution != 0]
        shown, rest = table.head(_SHOWN_COLUMNS), table.contribution.iloc[_SHOWN_COLUMNS:]
        rows = [[*texts, f"{added:+.4f}"] for *texts, added in shown.itertuples()]
        rows += [[f"{len(rest):,} more", "", "", f"{rest.sum():+.4f}"]] if len(rest) else []
        rows.append(["Sum", "", "", f"{table.contribution.sum():+.4f}"])
        header = ["Column", "This row", "Typical", "Contribution"]
        yield Table(header, rows, _REASONS, text_columns=(0, 1, 2), footer=1)
        height = 1.2 + 0.24 * len(shown)
        yield Plot(self.plot_reasons, "Bars to the right raise the score.", (7, height))
        if row.path is not None:
            yield Heading("Its leaf or rule")
            yield Code("\n".join(row.path) or "otherwise")
        yield from (Paragraph(note, "note") for note in self.notes)

    def _flagged_blocks(self) -> Iterator[Block]:
        if self.flagged is not None and len(self.flagged):
            rows = [[str(row), number(s), *why] for row, s, *why in self.flagged.itertuples()]
            header = ["Row", "Score", *(f"Reason {n}" for n in range(1, len(rows[0]) - 1))]
            yield Heading(f"The surest rows that it flags as {self.positive}")
            yield Table(header, rows, _REASONS, text_columns=range(2, len(header)))

    def _column_blocks(self) -> Iterator[Block]:
        if self.importances is None:
            yield Paragraph(self._account)
            return
        shown = self.importances.head(_SHOWN_COLUMNS)
        sure = list(shown.index[(shown.importance > 2 * shown["std"]).cummin()][:3])
        finding = (
            f"The model relies most on {joined(sure)}."
            if sure
            else "The largest importance is within the noise of the shuffles."
        )
        yield Paragraph(finding, "finding")
        rows = [[name, number(value, 4), number(std, 4)] for name, value, std in shown.itertuples()]
        rest = len(self.importances) - len(shown)
        caption = f"{self._title} is this much worse when the column is shuffled. {self._account}"
        yield Table(
            ["Column", "Importance", "Std. dev."],
            rows,
            f"{caption} {rest} more columns have no larger importance." if rest else caption,
        )
        yield Plot(
            self.plot_importances,
            "The importances, each with its standard deviation.",
            (7, 1.2 + 0.24 * len(shown)),
        )
        yield from (Paragraph(note, "note") for note in (*self.notes, _SHARED))

    def _tree_blocks(self) -> Iterator[Block]:
        if self._drawn is not None and self.tree is not None:
            leaves = f"{self._leaves:,} leaves" if self._leaves > 1 else "one leaf"
            yield Heading(f"The tree, with {leaves}")
            yield Plot(self.plot_tree, _TREE, report.tree_size(self._drawn))
            yield Code(self.tree)
