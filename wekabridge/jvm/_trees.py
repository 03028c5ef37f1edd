"""Trees and rule lists as data, read from Weka's own objects. Its text rounds the cuts."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator
from functools import cache
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import Attribute, Dataset, with_blank_class
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._members import field, filtered_by, wrappers_and_learner
from wekabridge.jvm._model import Model
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import to_instances

_EPOCH = datetime.datetime(1970, 1, 1)
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}


class Condition(NamedTuple):
    column: str
    #: One of <, <=, >, >=, =, != and "is missing", which has no value.
    operator: str
    value: Any = None

    def __str__(self) -> str:
        return f"{self.column} {self.test()}"

    def test(self, decimals: int | None = None) -> str:
        """The text that follows the column's name."""
        value = self.value
        if isinstance(value, datetime.datetime):
            exactness = "auto" if decimals is None else "seconds"
            value = value.isoformat(" ", exactness).removesuffix(" 00:00:00")
        elif isinstance(value, float):
            value = np.format_float_positional(value, decimals, trim="-")
        return self.operator if value is None else f"{self.operator} {value}"


Path = tuple[Condition, ...]


class Leaf(NamedTuple):
    """A leaf of a tree, or a rule of a list."""

    conditions: Path
    #: What a row that ends here gets: a score for each class, or its number.
    scores: Floats
    #: The weight of the training rows of each class. A numeric class counts as one.
    counts: Floats
    #: What Weka prints at this leaf of a tree.
    text: str = ""


def in_own_terms(condition: Condition, column: Attribute | None) -> Condition:
    """With a date for Weka's milliseconds, and a label as the user's table had it."""
    value = condition.value
    if column is not None and isinstance(value, str) and value in column.labels:
        return condition._replace(value=column.choices[column.labels.index(value)])
    # A filter that rescales the dates leaves numbers that are no milliseconds, and stay so.
    if column and column.kind == "date" and isinstance(value, float) and 1e6 < abs(value) < 6e13:
        return condition._replace(value=_EPOCH + datetime.timedelta(milliseconds=value))
    return condition


@calls_java
def leaves_of(model: Model) -> list[Leaf] | None:
    """In Weka's order. None if the model is none of ``RULE_LEARNERS``, alone or in wrappers."""
    wrappers, learner = wrappers_and_learner(model.java_object)
    if (read := _reader_of(learner)) is None:
        return None
    columns = {attribute.name: attribute for attribute in model.header.attributes}
    own = cache(lambda condition: in_own_terms(condition, columns.get(condition.column)))
    leaves = [leaf._replace(conditions=tuple(map(own, leaf.conditions))) for leaf in read(learner)]
    for wrapper in reversed(wrappers):
        if hasattr(wrapper, "getMinimizeExpectedCost") and wrapper.getMinimizeExpectedCost():
            leaves = [_by_least_cost(leaf, wrapper.getCostMatrix()) for leaf in leaves]
    return leaves


@calls_java
def path_of(model: Model, row: Dataset) -> Path | None:
    """The conditions of the leaf or rule that one row reaches, as its filters leave the row.

    At a missing value Weka follows every branch, so the path ends there.
    """
    wrappers, learner = wrappers_and_learner(model.java_object)
    if (read := _reader_of(learner)) is None:
        return None
    table = to_instances(with_blank_class(row, model.header))
    instance = filtered_by(wrappers, table.instance(0))
    skips_missing = read is _jrip  # whose rules cover no row that lacks their value
    for leaf in read(learner) if instance is not None else ():
        held = [_holds(condition, instance) for condition in leaf.conditions]
        if False not in held and not (skips_missing and None in held):
            path = leaf.conditions
            if None in held:
                at = held.index(None)
                path = (*path[:at], Condition(path[at].column, "is missing"))
            columns = {attribute.name: attribute for attribute in model.header.attributes}
            return tuple(in_own_terms(step, columns.get(step.column)) for step in path)
    return None


def _holds(condition: Condition, instance: Any) -> bool | None:
    """None if the value is missing."""
    attribute = instance.dataset().attribute(condition.column)
    if instance.isMissing(attribute):
        return None
    if condition.value is None:
        return False
    value = instance.stringValue(attribute) if attribute.isNominal() else instance.value(attribute)
    return bool(_COMPARISONS[condition.operator](value, condition.value))


def _reader_of(learner: Any) -> Callable[[Any], Iterator[Leaf]] | None:
    return next((read for name, read in _READERS.items() if isinstance(learner, java(name))), None)


def _by_least_cost(leaf: Leaf, matrix: Any) -> Leaf:
    """Costs that are read from the row leave the decision open, with scores of NaN."""
    size = len(leaf.scores)
    cells = [[matrix.getCell(actual, given) for given in range(size)] for actual in range(size)]
    if not all(isinstance(cell, float) for row in cells for cell in row):
        return leaf._replace(scores=np.full(size, np.nan))
    return leaf._replace(scores=np.eye(size)[np.argmin(matrix.expectedCosts(leaf.scores))])


def _condition(attribute: Any, operator: str, value: float) -> Condition:
    own = str(attribute.value(int(value))) if attribute.isNominal() else float(value)
    return Condition(str(attribute.name()), operator, own)


def _either(attribute: Any, point: float, cut: tuple[str, str] = ("<=", ">")) -> list[Condition]:
    operators = ("=", "!=") if attribute.isNominal() else cut
    return [_condition(attribute, operator, point) for operator in operators]


def _each_label(attribute: Any) -> list[Condition]:
    return [_condition(attribute, "=", label) for label in range(attribute.numValues())]


def _shares(counts: Floats) -> Floats:
    return counts / (counts.sum() or 1)


def _ends(root: Any, branches: Callable[[Any], list[Any]]) -> Iterator[tuple[Path, Any, Any]]:
    """The path to each leaf, the leaf and its parent. A tree can be too deep for recursion."""
    waiting: list[tuple[Path, Any, Any]] = [((), root, None)]
    while waiting:
        path, node, parent = waiting.pop()
        below = branches(node)
        waiting += [((*path, condition), child, node) for condition, child in reversed(below)]
        if not below:
            yield path, node, parent


def _c45_branches(node: Any) -> list[tuple[Condition, Any]]:
    if field(node, "m_isLeaf"):
        return []
    split = field(node, "m_localModel")
    attribute = field(node, "m_train").attribute(split.attIndex())
    is_binary = isinstance(split, java("weka.classifiers.trees.j48.BinC45Split"))
    if attribute.isNominal() and not is_binary:
        return list(zip(_each_label(attribute), field(node, "m_sons"), strict=True))
    return list(zip(_either(attribute, split.splitPoint()), field(node, "m_sons"), strict=True))


def _c45_leaf(path: Path, node: Any, parent: Any, *, smoothing: int = 0) -> Leaf:
    header, is_empty = field(node, "m_train"), parent is not None and field(node, "m_isEmpty")
    learned = field(parent if is_empty else node, "m_localModel")
    counts = np.array([learned.distribution().perClass(at) for at in range(header.numClasses())])
    scores = _shares(counts + smoothing)
    if is_empty:
        label = header.classAttribute().value(learned.distribution().maxClass())
        return Leaf(path, scores, np.zeros_like(counts), f"{label} (0.0)")
    return Leaf(path, scores, counts, str(learned.dumpLabel(0, header)))


def _j48(tree: Any) -> Iterator[Leaf]:
    for end in _ends(field(tree, "m_root"), _c45_branches):
        yield _c45_leaf(*end, smoothing=int(tree.getUseLaplace()))


def _part(rules: Any) -> Iterator[Leaf]:
    """Each rule is one path through a partial tree."""

    def chosen_branch(node: Any) -> list[tuple[Condition, Any]]:
        branches = _c45_branches(node)
        return branches and [branches[field(node, "indeX")]]

    for root in field(field(rules, "m_root"), "theRules"):
        yield _c45_leaf(*next(_ends(root, chosen_branch)))


def _jrip(rules: Any) -> Iterator[Leaf]:
    def condition(part: Any) -> Condition:
        if part.getAttr().isNominal():
            return _condition(part.getAttr(), "=", part.getAttrValue())
        operator = ">=" if part.getAttrValue() else "<="
        return _condition(part.getAttr(), operator, part.getSplitPoint())

    sizes = [
        statistics.getSimpleStats(at)[0]
        for statistics in field(rules, "m_RulesetStats")
        for at in range(statistics.getRulesetSize())
    ]
    for rule, scores, size in zip(
        rules.getRuleset(), map(np.array, field(rules, "m_Distributions")), sizes, strict=True
    ):
        yield Leaf(tuple(map(condition, rule.getAntds() or ())), scores, (scores * size).round(9))


def _stump(stump: Any) -> Iterator[Leaf]:
    """It keeps no counts."""
    if field(stump, "m_ZeroR") is not None:
        return
    attribute = field(stump, "m_Instances").attribute(field(stump, "m_AttIndex"))
    conditions = _either(attribute, field(stump, "m_SplitPoint"))
    conditions.append(Condition(conditions[0].column, "is missing"))
    for condition, scores in zip(conditions, np.array(field(stump, "m_Distribution")), strict=True):
        yield Leaf((condition,), scores, np.full(len(scores), np.nan))


def _successors(node: Any, header: Any) -> list[tuple[Condition, Any]]:
    """The branches at a node of REPTree or RandomTree."""
    if (index := field(node, "m_Attribute")) < 0:
        return []
    attribute, point = header.attribute(index), field(node, "m_SplitPoint")
    tests = (
        _each_label(attribute) if attribute.isNominal() else _either(attribute, point, ("<", ">="))
    )
    return list(zip(tests, field(node, "m_Successors"), strict=True))


def _leaf_text(node: Any, *parent: Any) -> str:
    method = node.getClass().getDeclaredMethod("leafString", *(node.getClass() for _ in parent))
    method.setAccessible(True)
    return str(method.invoke(node, list(parent)))


def _rep_tree(tree: Any) -> Iterator[Leaf]:
    """Its leaves also learn from the rows that were held out for pruning."""
    if (root := field(tree, "m_Tree")) is None:
        return
    header = field(root, "m_Info")
    for path, node, parent in _ends(root, lambda node: _successors(node, header)):
        grown, held_out = (np.array(field(node, n)) for n in ("m_Distribution", "m_HoldOutDist"))
        is_numeric = header.classAttribute().isNumeric()
        counts = grown[1:] + held_out[:1] if is_numeric else grown + held_out
        scores = field(node, "m_ClassProbs") or field(parent, "m_ClassProbs")
        yield Leaf(path, np.array(scores), counts, _leaf_text(node, parent).removeprefix(" : "))


def _random_tree(tree: Any) -> Iterator[Leaf]:
    if (root := field(tree, "m_Tree")) is None:
        return
    header = field(tree, "m_Info")
    is_numeric, nothing = header.classAttribute().isNumeric(), np.zeros(header.numClasses())
    for path, node, parent in _ends(root, lambda node: _successors(node, header)):
        own = field(node, "m_ClassDistribution")
        if own is None and tree.getAllowUnclassifiedInstances():
            learned = nothing + np.nan if is_numeric else nothing
        else:
            learned = np.array(own or field(parent, "m_ClassDistribution"))
        if is_numeric:
            scores, counts = learned, np.array(field(node, "m_Distribution"))[1:]
        else:
            scores, counts = _shares(learned), nothing if own is None else learned
        yield Leaf(path, scores, counts, _leaf_text(node).removeprefix(" : "))


_READERS: dict[str, Callable[[Any], Iterator[Leaf]]] = {
    "weka.classifiers.trees.J48": _j48,
    "weka.classifiers.trees.REPTree": _rep_tree,
    "weka.classifiers.trees.RandomTree": _random_tree,
    "weka.classifiers.trees.DecisionStump": _stump,
    "weka.classifiers.rules.PART": _part,
    "weka.classifiers.rules.JRip": _jrip,
}
RULE_LEARNERS = [name.rpartition(".")[2] for name in _READERS]
