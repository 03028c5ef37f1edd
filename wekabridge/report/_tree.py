"""A decision tree, folded to its main branches and set out as text."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from wekabridge._pickling import pickled

_MOST_BRANCHES = 6


@pickled
@dataclass
class TreeNode:
    """A test of a column, or a leaf."""

    text: str
    #: The weight of the training rows that end below it, by the class that they are given.
    outcomes: Counter[str] = field(default_factory=Counter)
    leaves: int = 1
    branches: list[tuple[str, TreeNode]] = field(default_factory=list)
    is_folded: bool = False

    @property
    def weight(self) -> float:
        return sum(self.outcomes.values())


def _summary(nodes: Sequence[TreeNode]) -> TreeNode:
    outcomes, leaves = (
        sum((n.outcomes for n in nodes), Counter[str]()),
        sum(n.leaves for n in nodes),
    )
    if leaves == 1:
        return replace(nodes[0])
    text = f"{leaves} leaves"
    if outcomes:
        (label, weight), total = outcomes.most_common(1)[0], sum(outcomes.values())
        text += f", {total:,.0f} rows; {weight / total:.0%} get {label}"
    return TreeNode(text, outcomes, leaves, is_folded=True)


def folded_tree(root: TreeNode, most_ends: int, most_depth: int) -> TreeNode:
    """Open the branches with the most rows first, for as long as there is room."""
    top, ends, order = _summary([root]), 1, count(1)
    waiting = [(0.0, 0, 0, root, top)]
    while waiting:
        _, _, depth, node, shown = heapq.heappop(waiting)
        ranked = sorted(node.branches, key=lambda branch: -branch[1].weight)
        rest = ranked[_MOST_BRANCHES - 1 :] if len(ranked) > _MOST_BRANCHES else []
        left_out = {id(child) for _, child in rest}
        kept = [branch for branch in node.branches if id(branch[1]) not in left_out]
        if not kept or depth == most_depth or ends + len(kept) + bool(rest) - 1 > most_ends:
            continue
        shown.text, shown.is_folded = node.text, False
        shown.branches = [(condition, _summary([child])) for condition, child in kept]
        for (_, child), (_, own) in zip(kept, shown.branches, strict=True):
            heapq.heappush(waiting, (-child.weight, next(order), depth + 1, child, own))
        if rest:
            shown.branches.append((f"= {len(rest)} others", _summary([child for _, child in rest])))
        ends += len(shown.branches) - 1
    return top


def tree_lines(node: TreeNode, depth: int = 0) -> Iterator[str]:
    """As Weka prints a tree."""
    if not node.branches and not depth:
        yield node.text
    for condition, child in node.branches:
        end = (
            "" if child.branches else f": [{child.text}]" if child.is_folded else f": {child.text}"
        )
        yield f"{'|   ' * depth}{node.text} {condition}{end}"
        yield from tree_lines(child, depth + 1)
