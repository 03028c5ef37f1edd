"""What ``assess`` says: how a model in use does now, beside its test and the trivial policy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from wekabridge.evaluation._run import Run
from wekabridge.evaluation._sections import closing_blocks
from wekabridge.evaluation._subgroups import subgroup_table
from wekabridge.metrics import (
    METRICS,
    NumericMeasures,
    NumericPredictions,
    Scores,
    best_policy,
    comparable_among,
    leading_among,
)
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Heading,
    Medium,
    Plot,
    Table,
    class_name,
    confusion_blocks,
    data_name,
    metric_text,
    model_name,
)

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.evaluation._base import BaseEvaluation


def assessment(result: BaseEvaluation, plots: Iterable[Plot], medium: Medium) -> Document:
    run, page = result._run, medium == "page"
    blocks = [*_results(run, result.expected or {}, result._sought, result.subgroups)]
    if not run.task.is_numeric:
        blocks += confusion_blocks(cast(Scores, result))
    if page:
        blocks.append(Heading("The predictions"))
    blocks += [*plots, *closing_blocks({"The model": run}, result.notes, result._task, page=page)]
    title = f"How well does {model_name(result.scheme)} do on {data_name(run.task.relation)}?"
    return Document(title, blocks)


def _results(
    run: Run, expected: Mapping[str, float], sought: str | None, subgroups: pd.DataFrame | None
) -> Iterator[Block]:
    now, task = run.measures.for_positive(), run.task
    leading = leading_among(now, sought)
    policy, trivial = _trivial(run, leading)
    metric = METRICS[leading]
    own, bar = (metric_text(leading, values[leading]) for values in (now, trivial))
    text = f"{metric.title} on these {len(run.measures.rows):,} rows: {own}"
    if leading in expected:
        text += f", where its test gave {metric_text(leading, expected[leading])}"
    is_behind = metric.sign * now[leading] <= metric.sign * trivial[leading]
    start = "That is no gain: the" if is_behind else "The"
    text += f". {start} trivial policy of {policy} has {bar}."
    by = "rmse" if task.is_numeric else "recall"
    worst = None if subgroups is None else _worst(subgroups, by)
    if subgroups is not None and worst is not None:
        low, high = (metric_text(by, v) for v in (subgroups[by].min(), subgroups[by].max()))
        text += (
            f" By {subgroups.index.name}, the {'RMSE' if task.is_numeric else by} runs from {low} "
            f"to {high}, and is worst for {subgroups.index[worst]}."
        )
    yield Answer(text)

    columns = {"These rows": now, "Its test": expected, "Trivial policy": trivial}
    columns = {title: values for title, values in columns.items() if values}
    rows = [
        [
            METRICS[name].title,
            *(metric_text(name, v[name]) if name in v else "" for v in columns.values()),
        ]
        for name in dict.fromkeys([leading, *comparable_among(now)])
    ]
    about = task.target if task.is_numeric else class_name(task.target, task.label)
    source = "Its test is that on the model's card." if expected else "It has no recorded test."
    title = f"The results for {about}"
    yield Table(["Metric", *columns], rows, source, title=title, winners=[0])
    if subgroups is not None:
        yield subgroup_table(subgroups)


def _trivial(run: Run, metric: str) -> tuple[str, dict[str, float]]:
    """The best trivial policy in words, and its values on the same rows."""
    rows = run.predictions
    if isinstance(rows, NumericPredictions):
        flat = replace(rows, scores=rows.means[:, None], predicted=rows.means)
        return "predicting the mean", NumericMeasures(flat).for_positive()
    policy, measures = best_policy(run.measures, metric)
    return policy.description, measures.for_positive()


def _worst(subgroups: pd.DataFrame, metric: str) -> int | None:
    """None unless some subgroups differ."""
    merits = METRICS[metric].sign * subgroups[metric]
    return int(merits.argmin()) if merits.nunique() > 1 else None
