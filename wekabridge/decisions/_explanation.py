"""Explanation: a model's tree and the columns that it relies on, or one row's reasons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from wekabridge import report
from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge._types import Label
from wekabridge.evaluation import note_blocks
from wekabridge.report import (
    Answer,
    Block,
    Code,
    Document,
    Folded,
    Heading,
    Medium,
    Plot,
    Reportable,
    Table,
    TreeNode,
    bars_size,
    column_format,
    data_name,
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
_SHOWN_REASONS = 10
#: A plot would cut a longer label, so it gets the column's name without the value.
_LABEL = 28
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

    #: The name of the data.
    _source = ""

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
        source: str = "",
    ) -> None:
        self.flagged, self._row, self._source = flagged, row, source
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
        """Draw the importances of the columns that matter most, at most twenty.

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
        return report.plot_importances(_largest(self.importances), self._title, ax)

    def plot_reasons(self, ax: Axes | None = None) -> Axes:
        """Draw the ten largest contributions to the row's score.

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
        shown = _worth_showing(self._row.table)
        names = shown.index + " = " + shown.value
        added = shown.contribution.set_axis(names.where(names.str.len() <= _LABEL, shown.index))
        return report.plot_ranking(added.rename("Contribution"), set(added.index[added > 0]), ax)

    def __json__(self) -> dict[str, Any]:
        if self._row is not None:
            about = {"row": self._row.number, "predicted": self._row.predicted}
            return about | members(self, "positive score typical_score reasons path notes")
        return members(self, "importances tree positive notes flagged")

    def __document__(self, medium: Medium) -> Document:
        source, page = data_name(self._source), medium == "page"
        if (row := self._row) is not None:
            title = f"{source}: why does row {row.number} get its score?"
            return Document(title, list(self._row_blocks(row, page=page)))
        blocks = [*self._column_blocks(page=page), *self._tree_blocks(page=page)]
        notes = [*self.notes, _SHARED] if self.importances is not None else []
        blocks += note_blocks(notes, page=page)
        return Document(f"{source}: what does the model rely on?", blocks)

    def _row_answer(self, row: RowReasons) -> Answer:
        form = ".6g" if self.positive is None else ".3g"
        if self.positive is None:
            answer = f"The model predicts {row.score:{form}} for row {row.number}"
        else:
            called = "no class" if row.predicted is None else row.predicted
            answer = f"The model predicts {called} for row {row.number}, whose score for "
            answer += f"{self.positive} is {row.score:{form}}"
        answer += f". A typical row gets {row.typical_score:{form}}."
        for column, value, _, added in row.table.head(1).itertuples():
            if added:
                verb = "raises" if added > 0 else "lowers"
                answer += f" The largest reason is {column} = {value}, which {verb} it."
            else:
                answer += " No column makes a difference."
        return Answer(answer)

    def _row_blocks(self, row: RowReasons, *, page: bool) -> Iterator[Block]:
        yield self._row_answer(row)
        table, shown = row.table[row.table.contribution != 0], _worth_showing(row.table)
        if len(table):
            form, rest = column_format(table.contribution), table.contribution.iloc[len(shown) :]
            lines = list(shown.itertuples())
            lines += [(f"{len(rest):,} more", "", "", rest.sum())] if len(rest) else []
            lines.append(("Sum", "", "", table.contribution.sum()))
            rows = [[*texts, f"{added:+{form}}"] for *texts, added in lines]
            header = ["Column", "This row", "Typical", "Contribution"]
            yield Table(
                header, rows, _REASONS, (0, 1, 2), footer=1, title="The reasons", winners=[0]
            )
        yield Plot(self.plot_reasons, "Bars to the right raise the score.", bars_size(len(shown)))
        if row.path is not None:
            yield Heading("Its leaf or rule")
            yield Code("\n".join(row.path) or "otherwise")
        yield from note_blocks(self.notes, page=page)

    def _column_blocks(self, *, page: bool) -> Iterator[Block]:
        if self.importances is None:
            root = cast(TreeNode, self._drawn)
            first = f"first tests {root.text}" if root.branches else "tests no column"
            yield Answer(f"The model is a tree that {first}. {self._account}")
            return
        shown = _largest(self.importances)
        sure = list(shown.index[(shown.importance > 2 * shown["std"]).cummin()][:3])
        yield Answer(
            f"The model relies most on {joined(sure)}."
            if sure
            else "The largest importance is within the noise of the shuffles."
        )
        form = column_format(shown.importance)
        rows = [[name, f"{mean:{form}}", f"{std:{form}}"] for name, mean, std in shown.itertuples()]
        caption = f"{self._title} is this much worse when the column is shuffled. {self._account}"
        if rest := len(self.importances) - len(shown):
            caption += f" {rest} more columns have no larger importance."
        header, title = ["Column", "Importance", "Std. dev."], "The importance of each column"
        yield Table(header, rows, caption, title=title, winners=range(len(sure)))
        caption = "The importances, each with its standard deviation."
        yield Plot(self.plot_importances, caption, bars_size(len(shown)))
        if page and self.flagged is not None and len(self.flagged):
            rows = [[str(row), number(s), *why] for row, s, *why in self.flagged.itertuples()]
            header = ["Row", "Score", *(f"Reason {n}" for n in range(1, len(rows[0]) - 1))]
            title = f"The surest rows that it flags as {self.positive}"
            yield Table(header, rows, _REASONS, (0, *range(2, len(header))), title=title)

    def _tree_blocks(self, *, page: bool) -> Iterator[Block]:
        if self._drawn is not None and self.tree is not None:
            leaves = f"{self._leaves:,} leaves" if self._leaves > 1 else "one leaf"
            yield Heading(f"The tree, with {leaves}")
            yield Plot(self.plot_tree, _TREE, report.tree_size(self._drawn))
            yield Folded("The tree as text", [Code(self.tree)]) if page else Code(self.tree)


def _largest(importances: pd.DataFrame) -> pd.DataFrame:
    """Of many columns, those that count for nothing are left out."""
    counting = _visible(importances.importance.clip(lower=0))
    return importances.head(min(_SHOWN_COLUMNS, max(5, counting)))


def _worth_showing(reasons: pd.DataFrame) -> pd.DataFrame:
    """The largest contributions, without those that would be printed as zero."""
    return reasons.head(max(1, min(_SHOWN_REASONS, _visible(reasons.contribution))))


def _visible(values: pd.Series) -> int:
    form = column_format(values)
    return sum(float(f"{value:{form}}") != 0 for value in values)
