"""Selection: the result of selecting attributes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from wekabridge import report
from wekabridge._errors import InputError, listed
from wekabridge._pickling import pickled
from wekabridge.data import Dataset, column_names, select_columns
from wekabridge.evaluation import Agreement, Task, note_blocks, version_list
from wekabridge.jvm import Selector, build, spelled_out
from wekabridge.preprocessing._filtering import apply_filters
from wekabridge.report import (
    Answer,
    Block,
    Code,
    Document,
    Folded,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Table,
    bars_size,
    column_format,
    data_name,
    members,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_BARS = 15


@pickled
@dataclass(eq=False, repr=False)
class Selection(Reportable):
    """The result of :func:`select_attributes`.

    Attributes
    ----------
    selected : list of str
        The columns that were selected on all rows, in Weka's order.
    merit : float or None
        The merit of the best subset, as Weka prints it. A search that ranks has none.
    ranking : Series
        The columns, best first, with their merits. After a search for a subset, it is the merit of
        each column by itself, where an error counts as negative. With folds, it is the average
        merit, or the number of folds that selected the column.
    by_fold : DataFrame or None
        With folds, a row for each column: the ``folds`` that selected it, or its average ``merit``
        and ``rank`` with ``merit_std`` and ``rank_std``.
    evaluator, search : str
        Their command lines, with every option spelled out.
    target : str
        The name of the class column.
    folds : int or None
        The number of folds.
    seed : int
        The seed that divided the rows into folds.
    notes : list of str
        What was done to the table, and what could mislead.
    versions : dict
        The versions of the software that computed it.

    Examples
    --------
    >>> import wekabridge as wb
    >>> found = wb.select_attributes("iris", "InfoGainAttributeEval")
    >>> found.ranking.round(2).head(2).to_dict(), found.ok
    ({'petallength': 1.42, 'petalwidth': 1.38}, True)
    """

    selected: list[str]
    merit: float | None
    ranking: pd.Series
    by_fold: pd.DataFrame | None
    evaluator: str
    search: str
    target: str
    folds: int | None
    seed: int
    notes: list[str]
    versions: dict[str, str]
    _text: str
    _agreement: Agreement
    #: What the check consisted of.
    _checked_by: str
    #: It has the rows, and is not stored.
    _task: Task | None

    @property
    def ok(self) -> bool:
        """Whether its check confirmed every value."""
        return self._agreement.ok

    @property
    def confirmation(self) -> str:
        """What was checked, how many values agreed, and the largest difference."""
        tally = self._agreement
        text = (
            f"{self._checked_by} confirmed {tally.confirmed:,} of {tally.count:,} values on all "
            f"rows; the largest difference was {tally.largest_gap:.2g}."
        )
        if not tally.ok:
            text += f" These DISAGREE: {listed(tally.disagreements)}. Do not rely on this result."
        return text

    def summary(self) -> str:
        """Give the result as text.

        Returns
        -------
        str
            Weka's own text for all rows, followed by that for any folds.
        """
        return self._text

    def reduced(self) -> Dataset:
        """Give the data with only the selected columns and the class.

        Its relation name records the selection, since a test on these rows would not be fair.

        Returns
        -------
        Dataset
            What Weka's filter AttributeSelection gives.
        """
        selector, data = Selector.of(self.evaluator, self.search), rows_of(self)
        if selector.makes_columns:
            return apply_filters(data, selector.filter)
        # Running the filter would mean searching again.
        positions = {name: index for index, name in enumerate(column_names(data))}
        kept = select_columns(data, [positions[name] for name in (*self.selected, self.target)])
        record = "".join(word.strip() for word in spelled_out(build(selector.filter)))
        return replace(kept, relation=f"{data.relation}-{selector.filter.name}{record}")

    def plot_ranking(self, ax: Axes | None = None) -> Axes:
        """Draw the first 15 columns of the ranking, with the selected ones in colour.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_ranking(self.ranking.head(_MOST_BARS), self.selected, ax)

    def __repr__(self) -> str:
        return f"<Selection: {listed(self.selected) or 'no column'}>"

    def __json__(self) -> dict[str, Any]:
        return {
            **members(self, "ok evaluator search versions target selected merit folds notes"),
            "ranking": self.ranking.to_dict(),
            "by_fold": None if self.by_fold is None else self.by_fold.reset_index(),
            "crosscheck": self._agreement.as_json(),
        }

    def __document__(self, medium: Medium) -> Document:
        about = "the class" if self.target == "class" else self.target
        question = f"which columns tell most about {about}"
        if self._makes_columns:
            question = "which new columns sum it up"
        return Document(f"{data_name(relation_of(self))}: {question}?", list(self._blocks(medium)))

    @property
    def _makes_columns(self) -> bool:
        return "Attribute Transformer" in self._text

    def _answer(self) -> tuple[Answer, list[str]]:
        """With the columns that it names."""
        name, total = self.evaluator.split()[0].rpartition(".")[2], len(self.ranking)
        if self._makes_columns:
            text = f"{name} made {len(self.selected):,} new columns."
            if name == "PrincipalComponents" and self.selected and self.by_fold is None:
                kept = 1 - self.ranking.iloc[len(self.selected) - 1]
                text += f" They keep {kept:.1%} of the variance."
                text += " A merit is the share that is still left out after its column."
            return Answer(text), []
        if self.merit is None and len(self.selected) == total > 0:
            top = list(self.ranking.index[:3])
            return Answer(f"Of {total:,} columns, {name} ranks these first: {listed(top)}."), top
        found = f"selects {len(self.selected):,}: {listed(self.selected)}"
        text = f"Of {total:,} columns, {name} {found if self.selected else 'selects none'}."
        return Answer(text), self.selected

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page, (answer, named) = medium == "page", self._answer()
        yield answer
        if medium == "text":
            yield Code(self._text)
            yield from [ranking_plot(self)] if len(self.ranking) else []
        else:
            yield from self._ranking_blocks(named)
        yield from note_blocks(self.notes, page=page)
        check = Paragraph(self.confirmation, "" if self.ok else "alert")
        yield Folded("The check", [check]) if page and self.ok else check
        if page:
            versions = Paragraph(f"Versions: {version_list(self.versions)}.")
            yield Folded("Weka's output", [Code(self._text), versions])

    def _ranking_blocks(self, named: list[str]) -> Iterator[Block]:
        """A long ranking keeps its named columns in sight, and folds the rest."""
        ranking = self.ranking
        form = "d" if ranking.dtype.kind == "i" else column_format(ranking)

        def table(part: pd.Series, title: str) -> Table:
            rows = [[str(name), f"{value:{form}}"] for name, value in part.items()]
            winners = {at for at, name in enumerate(part.index) if name in named}
            return Table(["Column", str(ranking.name)], rows, title=title, winners=winners)

        is_shown = ranking.index.isin([*named, *ranking.index[:_MOST_BARS]])
        yield table(ranking[is_shown], "The columns, best first")
        if len(ranking):
            yield ranking_plot(self)
        if rest := (~is_shown).sum():
            yield Folded(f"{rest:,} more columns", [table(ranking[~is_shown], "The rest")])


def ranking_plot(found: Selection) -> Plot:
    size = bars_size(min(_MOST_BARS, len(found.ranking)))
    is_cut = len(found.selected) < len(found.ranking)
    caption = "The best columns." + (" Those in colour were selected." if is_cut else "")
    return Plot(found.plot_ranking, caption, size)


def relation_of(found: Selection) -> str:
    """A pickled selection has it only in its text."""
    return found._text.partition("\nRelation:")[2].partition("\n")[0].strip()


def rows_of(found: Selection) -> Dataset:
    if found._task is None:
        raise InputError("This needs the data, which a pickled selection does not hold.")
    return found._task.data
