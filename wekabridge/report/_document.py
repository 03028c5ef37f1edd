"""What a report says, apart from how it is shown. All text in it is plain.

Only a command of ours between backticks, such as `wekabridge choose`, is set as code on a page.
Any other backtick may be a user's, and stays.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

if TYPE_CHECKING:
    from wekabridge.metrics import Measures, Outcome

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass
class Heading:
    text: str
    #: What links to it end in. The contents list the headings that have one.
    anchor: str = ""


@dataclass
class Paragraph:
    text: str
    #: "finding" stands out; "alert" is something that went wrong; "note" is an aside.
    tone: str = ""


@dataclass
class Answer:
    """What a result found, in a few sentences. It is the first block of its document."""

    text: str
    #: The command to paste next, as ``typed`` quotes it. It is never wrapped.
    command: str = ""
    #: What leads up to that command, without a colon.
    lead: str = "Next"
    #: False if what it found is that something went wrong.
    ok: bool = True


@dataclass
class Code:
    text: str


@dataclass
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    #: The columns of words, which align left. The rest hold numbers.
    text_columns: Sequence[int] = (0,)
    #: The cells to set in bold, by row and column.
    bold: Collection[tuple[int, int]] = ()
    #: How many of the last rows sum up the others.
    footer: int = 0
    #: It stands above the table. The caption stands below, and says how to read it.
    title: str = ""
    #: The rows that the answer names. Each gets a pointer.
    winners: Collection[int] = ()


@dataclass
class Plot:
    draw: Callable[[Any], Any]
    caption: str
    #: Width and height in inches.
    size: tuple[float, float] = (5.4, 4.4)


@dataclass
class Sliders:
    """A threshold and a cost to move, for models by their names. Only a page shows them."""

    results: Mapping[str, Measures]
    #: The model that they open on, which is the page's answer. By default it is the first.
    first: str | None = None
    #: Where a model's results are only its first repeat: what its own rule gave in each.
    repeats: Mapping[str, Sequence[Outcome]] = field(default_factory=dict)


@dataclass
class Frame:
    """One step of a Stepper. Rows are named by their place among its points."""

    text: str
    #: Each row's weight, which its area shows. The mean is 1.
    weights: Sequence[float] = ()
    #: The rows that get a ring.
    marked: Sequence[int] = ()
    #: For each new row: the two rows that it was made from, and its own x and y.
    offspring: Sequence[tuple[int, int, float, float]] = ()
    #: The left, bottom, right and top of a shaded region.
    region: Sequence[float] = ()
    #: The x and y of both ends of a dashed line.
    cut: Sequence[float] = ()


@dataclass
class Stepper:
    """A scatter plot in the unit square that changes with some controls. Only a page shows it."""

    #: The x and y of each row, and whether it is of the positive class.
    points: Sequence[tuple[float, float, bool]]
    #: The names of the axes.
    names: Sequence[str]
    #: What each symbol stands for, by negative, positive, new, marked, region or cut.
    key: Mapping[str, str]
    #: The values of each control. There is a frame for each combination, the last varying fastest.
    controls: Mapping[str, Sequence[str]]
    frames: Sequence[Frame]
    caption: str
    #: What stands in its place without scripts.
    still: Plot


@dataclass
class Steps:
    """A numbered list, for pages."""

    items: Sequence[str]


@dataclass
class Folded:
    """Blocks that a page shows only when their summary is opened. A terminal leaves them out."""

    summary: str
    blocks: Sequence[Block]


@dataclass
class Contents:
    """Links to the headings and slides that have an anchor."""


@dataclass
class Slide:
    title: str
    blocks: Sequence[Block]
    #: As for a heading.
    anchor: str = ""


#: A terminal gets the short form, a page the full one, and a notebook tables without plots.
Medium = Literal["text", "page", "notebook"]
Block = (
    Heading
    | Answer
    | Paragraph
    | Code
    | Table
    | Plot
    | Sliders
    | Stepper
    | Steps
    | Folded
    | Contents
    | Slide
)


@dataclass
class Document:
    title: str
    blocks: list[Block] = field(default_factory=list)
    language: str = "en"
    #: The page's own English words, such as those on the sliders, in that language.
    words: Mapping[str, str] = field(default_factory=dict)

    def __document__(self, medium: Medium) -> Document:
        """Text in a terminal builds up to its last finding; a page opens with it."""
        findings = [b for b in self.blocks if isinstance(b, Paragraph) and b.tone == "finding"]
        if medium != "page" or not findings:
            return self
        rest = [block for block in self.blocks if block is not findings[-1]]
        return replace(self, blocks=[findings[-1], *rest])


class Described(Protocol):
    """Anything that can describe itself as a document."""

    def __document__(self, medium: Medium) -> Document: ...


def number(value: Any, decimals: int = 3) -> str:
    """As in Weka, ? is undefined."""
    return "" if value is None else "?" if math.isnan(value) else f"{value:z.{decimals}f}"


def column_format(values: Iterable[float]) -> str:
    """One format for numbers of any scale, which gives the largest three or four digits."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0) or 1
    digits = math.floor(math.log10(largest)) + 1
    return "z.2e" if digits < -3 else f"z.{max(0, 3 - digits + (digits > 0))}f"


def data_name(relation: str) -> str:
    """Without the record of its filters, which Weka appends."""
    return re.split(r"-weka(?:bridge)?\.filters\.", relation)[0] or "the data"


def model_name(scheme: str) -> str:
    """A command line in a few words, such as "Vote of J48 and IBk"."""
    name = r"weka(?:bridge)?\.(?:classifiers|clusterers)\.(?:[a-z]\w*\.)*(\w+)"
    outer, *bases = re.findall(name, scheme) or [re.split(r"[( ]", scheme)[0]]
    # A member behind a filter goes by the name of its learner.
    member = rf'-B "?(?:weka\.classifiers\.meta\.FilteredClassifier .*?-W )*{name}'
    inner = list(dict.fromkeys(re.findall(member, scheme) or bases[-1:]))
    return f"{outer} of {joined(inner)}" if inner else outer


def scheme_block(scheme: str) -> Block:
    """A command line that is too long to read is folded."""
    return Code(scheme) if len(scheme) <= 200 else Folded("Its command line", [Code(scheme)])


def class_sentence(target: str | None) -> str:
    """A sentence to append; empty if the column is not known, or its name says it already."""
    return "" if target in (None, "class") else f" The class column is {target}."


def class_name(target: str | None, label: Any) -> str:
    """A class with its column, such as "Attrition = Yes"."""
    return f"the class {label}" if target in (None, "class") else f"{target} = {label}"


def amount(value: float) -> str:
    """A count or a cost, without decimals that it does not need."""
    return number(value, 2).rstrip("0").rstrip(".") if value else "0"


def metric_text(metric: str, value: float) -> str:
    if metric in ("mae", "rmse") and 0 < value < 0.01:  # they have the class's own scale
        return f"{value:.3g}"
    return amount(value) if metric in ("total_cost", "threshold_cost") else number(value)


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p)


def printable(text: str) -> str:
    """Control characters could steer a terminal or spoil an SVG file."""
    return _CONTROL.sub(lambda match: repr(match.group())[1:-1], text)


def joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


@dataclass
class Extended:
    """A result's document, with more blocks. On a page, they form its last section.

    An added table takes the place of one with the same header.
    """

    result: Any
    before: Sequence[Block] = ()
    after: Sequence[Block] = ()
    #: What those blocks add to its JSON.
    values: Mapping[str, Any] = field(default_factory=dict)

    def __json__(self) -> Any:
        return self.result.__json__() | self.values

    def __document__(self, medium: Medium) -> Document:
        own = self.result.__document__(medium)
        first, last = self.before, self.after
        if medium == "page" and (first or last):
            first, last = (), (Heading("Further results"), *last, *first)
        headers = [block.header for block in self.after if isinstance(block, Table)]
        kept = [b for b in own.blocks if not (isinstance(b, Table) and b.header in headers)]
        blocks = sorted([*first, *kept, *last], key=lambda block: not isinstance(block, Answer))
        return replace(cast(Document, own), blocks=blocks)
