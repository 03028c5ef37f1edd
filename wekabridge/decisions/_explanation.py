"""Explanation: a model's tree, and the columns that it relies on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
    ) -> None:
        self.importances, self._title, self._account = importances, title, account
        self.positive, self.notes = positive, list(notes)
        self._leaves = root.leaves if root else 0
        self._drawn = None if root is None else folded_tree(root, *_DRAWN)
        self.tree = None if root is None else "\n".join(tree_lines(folded_tree(root, *_PRINTED)))

    def __repr__(self) -> str:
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

    def __json__(self) -> dict[str, Any]:
        return members(self, "importances tree positive notes")

    def __document__(self, medium: Medium) -> Document:
        return Document(
            "What the model has learned", [*self._column_blocks(), *self._tree_blocks()]
        )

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
