"""What ``assess`` says: how a model in use does now, beside its test and the trivial policy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, cast

from wekabridge.evaluation._answer import best_trivial, checked, sought, standing, untested_lead
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._sections import closing_blocks
from wekabridge.evaluation._subgroups import subgroup_table
from wekabridge.metrics import (
    METRICS,
    Scores,
    comparable_among,
    leading_among,
)
from wekabridge.report import (
    Block,
    Document,
    Heading,
    Medium,
    Plot,
    Table,
    confusion_blocks,
    data_name,
    metric_text,
    model_name,
)

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.evaluation._base import BaseEvaluation


#: Ends the note on rows that equal training rows, which belongs in the answer.
FLATTERED = "If they are the same cases, these values flatter the model."


def assessment(result: BaseEvaluation, plots: Iterable[Plot], medium: Medium) -> Document:
    run, page = result._run, medium == "page"
    seen = [note for note in result.notes if note.endswith(FLATTERED)]
    notes = [note for note in result.notes if note not in seen]
    blocks = [*_results(run, result.expected or {}, result._sought, result.subgroups, seen)]
    if not run.task.is_numeric:
        blocks += confusion_blocks(cast(Scores, result))
    if page:
        blocks.append(Heading("The predictions"))
    blocks += [*plots, *closing_blocks({"The model": run}, notes, result._task, page=page)]
    question = f"how well does the trained {model_name(result.scheme)} do?"
    return Document(f"{data_name(run.task.relation)}: {question}", blocks)


def _results(
    run: Run,
    expected: Mapping[str, float],
    tuned_for: str | None,
    subgroups: pd.DataFrame | None,
    seen: list[str],
) -> Iterator[Block]:
    now, task = run.measures.for_positive(), run.task
    leading = leading_among(now, tuned_for)
    lead = untested_lead(run, METRICS[leading])
    text = f"On these {len(run.measures.rows):,} rows, the model's "
    text += standing(lead.metric, lead.value, [lead])
    text = " ".join([text, *seen])
    if leading in expected:
        text += f" Its test gave {metric_text(leading, expected[leading])}."
    by = "rmse" if task.is_numeric else "recall"
    worst = None if subgroups is None else _worst(subgroups, by)
    if subgroups is not None and worst is not None:
        low, high = (metric_text(by, v) for v in (subgroups[by].min(), subgroups[by].max()))
        text += (
            f" By {subgroups.index.name}, the {'RMSE' if task.is_numeric else by} runs from {low} "
            f"to {high}, and is worst for {subgroups.index[worst]}."
        )
    yield checked(text, run.agreement)

    policy, trivial = best_trivial(run, lead.metric)
    columns = {"These rows": now, "Its test": expected, policy: trivial.for_positive()}
    columns = {title: values for title, values in columns.items() if values}
    rows = [
        [
            METRICS[name].title,
            *(metric_text(name, v[name]) if name in v else "" for v in columns.values()),
        ]
        for name in dict.fromkeys([leading, *comparable_among(now)])
    ]
    about = sought(task)
    caption = "" if expected else "The model's card has no test to compare with."
    yield Table(["Metric", *columns], rows, caption, title=f"The results for {about}", winners=[0])
    if subgroups is not None:
        yield subgroup_table(subgroups)


def _worst(subgroups: pd.DataFrame, metric: str) -> int | None:
    """None unless some subgroups differ."""
    merits = METRICS[metric].sign * subgroups[metric]
    return int(merits.argmin()) if merits.nunique() > 1 else None
