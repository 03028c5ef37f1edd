"""A model's tree, for showing."""

from __future__ import annotations

import re
from collections import Counter
from typing import cast

from wekabridge.data import Dataset
from wekabridge.jvm import Condition, Leaf, Model, in_own_terms, leaves_of
from wekabridge.report import TreeNode

_DECIMALS = 6  # as J48 prints
_LABEL = r''' \[label="((?:[^"\\]|\\.)*)"'''
_NODE = re.compile(r"^(N\w+)" + _LABEL, re.MULTILINE)
_EDGE = re.compile(r"^(N\w+) ?-> ?(N\w+)" + _LABEL, re.MULTILINE)
_LEAF = re.compile(r"(.*) \(([\d.]+)(?:/[\d.]+)?\)(?: \[[\d./]+\])?", re.DOTALL)
_CUT = re.compile(r"([<>]=?) ?(-?[\d.]+(?:E\d+)?)")


def tree_of(model: Model) -> TreeNode | None:
    """None if the model is no single tree."""
    if (graph := model.tree()) is None:
        return None
    leaves = leaves_of(model)
    nodes = _nodes_above(leaves) if leaves else _nodes_drawn(graph, model.header)
    for node in reversed(nodes):  # children come after their parents
        if node.branches:
            node.leaves = sum(child.leaves for _, child in node.branches)
            node.outcomes = sum((child.outcomes for _, child in node.branches), Counter())
        elif leaf := _LEAF.fullmatch(node.text):
            node.outcomes[leaf[1]] = cast(int, float(leaf[2]))
            node.text = node.text.removesuffix(" [0/0]")  # REPTree held out no rows for pruning
    return next(iter(nodes), None)


def _nodes_above(leaves: list[Leaf]) -> list[TreeNode]:
    root = TreeNode("")
    children: dict[tuple[int, Condition], TreeNode] = {}
    for leaf in leaves:
        node = root
        for condition in leaf.conditions:
            if (key := (id(node), condition)) not in children:
                children[key], node.text = TreeNode(""), condition.column
                node.branches.append((condition.test(_DECIMALS), children[key]))
            node = children[key]
        node.text = leaf.text
    return [root, *children.values()]


def _nodes_drawn(graph: str, header: Dataset) -> list[TreeNode]:
    """Of a tree with models at its leaves, or one from a package, only Weka's drawing is known."""
    nodes = {name: TreeNode(_unquoted(label)) for name, label in _NODE.findall(graph)}
    dates = {column.name: column for column in header.attributes if column.kind == "date"}
    for parent, child, label in _EDGE.findall(graph):
        column, test = nodes[parent].text, _unquoted(label).strip()
        if column in dates and (cut := _CUT.fullmatch(test)):
            dated = in_own_terms(Condition(column, cut[1], float(cut[2])), dates[column])
            test = dated.test(_DECIMALS)
        nodes[parent].branches.append((test, nodes[child]))
    return list(nodes.values())


def _unquoted(label: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], label)
