"""evaluate and sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import click

import wekabridge as wb
from wekabridge import report
from wekabridge._errors import InputError, listed
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._modelling import Modelling, learns_from_costs, model_text
from wekabridge.cli._next import Step, holding_out, looking_further, step, unused
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import tell
from wekabridge.report import Block, Code

if TYPE_CHECKING:
    import pandas as pd

    from wekabridge.splits import DesignRequest


@shared.data_command
@click.argument("data")
@shared.modelling
@shared.design
@shared.costs
@shared.by
@click.option(
    "--predictions", type=OutputFile(), metavar="FILE.csv", help="Write each row's prediction."
)
@click.option(
    "--errors",
    type=OutputFile(),
    metavar="FILE.csv",
    help="Write the misclassified rows, or for a numeric class all, the worst first.",
)
@shared.keep
@click.option(
    "--top",
    type=float,
    multiple=True,
    metavar="K",
    help="Also give precision, gain and lift among the top K rows. Repeatable.",
)
@click.option(
    "--show-model", is_flag=True, help="Also print the model that is trained on all rows."
)
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def evaluate(
    data: str,
    modelling: Modelling,
    design: DesignRequest,
    costs: str | None,
    by: str | None,
    predictions: str | None,
    errors: str | None,
    keep: tuple[str, ...],
    top: tuple[float, ...],
    show_model: bool,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Test one Weka classifier or regressor, as Weka would."""
    from wekabridge.evaluation import Task, task_of, train

    for path in filter(None, (predictions, errors)):
        report.check_ending(path, (".csv",))
    if predictions is None and errors is None:
        refuse_idle(["keep"], "it is for --errors and --predictions")
    if not all(k > 0 for k in top):
        raise InputError("--top takes a number of rows, or below 1 a share of them.")
    rows, kept = _with_kept_columns(data, keep, reading, design)
    model = modelling.model(costs, reading.positive)
    result = wb.evaluate(
        model,
        rows,
        **design.arguments(reading.options),
        by=by,
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )

    before: list[Block] = []
    after: list[Block] = []
    values: dict[str, Any] = {}
    if show_model:
        text = model_text(train(model, cast(Task, task_of(result)), jobs))
        before, values["model"] = (
            [Code(f"=== Classifier model (full training set) ===\n\n{text}")],
            text,
        )
    if top:
        cast(Task, task_of(result)).require_labels("--top")
        after, values["gains"] = [report.gains_table(result, top)], report.gains_among(result, top)
    then = _after_evaluate(result, data, modelling)
    showing.show(report.Extended(result, before, after, values), then=then)
    if predictions is not None and kept is None:
        result.predictions.to_csv(predictions)
    elif predictions is not None:
        report.save_frame(_beside_kept(result.predictions.to_frame(), kept), predictions)
    if errors is not None:
        report.save_frame(wrong := _beside_kept(result.errors, kept), errors)
        tell(f"Wrote {len(wrong):,} rows to {errors}")
    if not result.ok:
        raise SystemExit(1)


def _after_evaluate(result: wb.Evaluation, data: str, modelling: Modelling) -> Step:
    from wekabridge.evaluation import Standing, run_of

    found = Standing(run_of(result))
    if found.run.task.design.key == "training":
        return holding_out("evaluate", data)
    if not found.pays or (found.lead_by_costs or found.lead).verdict == "tie":
        return looking_further(data, is_numeric=found.run.task.is_numeric)
    threshold = None if modelling.has_rule else found.threshold
    flags = [] if threshold is None else ["--threshold", threshold]
    if threshold not in (None, "costs"):  # the answer has no figure for it yet
        return step("To test it with one", "evaluate", data, flags=flags, without=["keep"])
    by_costs = (threshold or modelling.threshold or "").casefold() in ("cost", "costs")
    uses_costs = by_costs or learns_from_costs(modelling.classifier, modelling.remedy)
    flags += ["--out", unused("model.wbm")]
    return step("To train it", "train", data, flags=flags, without=[] if uses_costs else ["costs"])


def _with_kept_columns(
    source: str, keep: tuple[str, ...], reading: Reading, design: DesignRequest
) -> tuple[wb.Dataset, pd.DataFrame | None]:
    """The data without any kept identifier, and the kept columns of the rows to test."""
    data = reading.load(source, design)
    if not keep:
        return data, None
    from wekabridge.data import partitions_of, without_columns
    from wekabridge.io import columns_as_typed, load_like
    from wekabridge.leaks import identifiers

    if partitions_of(data) is not None:
        raise InputError(
            "--keep cannot follow KEEL's partitions. --errors writes all their columns."
        )
    folded = {name.casefold() for name in keep} - {str(name).casefold() for name in design.columns}
    if names := [
        n for i in identifiers(data) if (n := data.attributes[i].name).casefold() in folded
    ]:
        tell(f"{listed(names)} only identifies the rows, so it is kept and not learned from.")
        data = without_columns(data, names)
    size = len(data if design.test is None else load_like(design.test, data, reading.options))
    return data, columns_as_typed(design.test or source, keep, reading.options, size)


def _beside_kept(frame: pd.DataFrame, kept: pd.DataFrame | None) -> pd.DataFrame:
    """The frame begins with the number of each row, and may end with that row's own values."""
    from wekabridge.evaluation import beside

    if kept is None:
        return frame
    last_own = max(at for at, name in enumerate(frame) if name.rstrip("_") == "weight" and at < 6)
    twice = [name for name in kept if name in frame.columns[last_own + 1 :]]
    return beside(frame.drop(columns=twice), kept.iloc[frame.iloc[:, 0]])


@shared.data_command
@click.argument("data")
@click.option(
    "--vary",
    required=True,
    metavar="NAME=A,B,C",
    help="Vary this setting: cost, smote, undersample, threshold, or a Weka option such as C.",
)
@shared.scheme
@shared.remedy
@shared.base
@shared.design
@shared.costs
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def sweep(
    data: str,
    vary: str,
    scheme: str,
    remedy: str | None,
    base: str,
    design: DesignRequest,
    costs: str | None,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Try several settings, and draw them as points of a ROC curve."""
    parameter, equals, texts = vary.partition("=")
    if not equals or not parameter.strip():
        raise InputError("Write --vary as NAME=A,B,C, such as --vary cost=1,2,5,10.")
    values = [shared.typed_value(text.strip()) for text in texts.split(",") if text.strip()]
    result = wb.sweep(
        Modelling(scheme, remedy, base).model(costs, reading.positive),
        reading.load(data, design),
        parameter.strip(),
        values,
        **design.arguments(reading.options),
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )
    showing.show(result, ok=result.ok, then=_after_sweep(result, data, has_remedy=bool(remedy)))


def _after_sweep(result: wb.Sweep, data: str, *, has_remedy: bool) -> Step:
    """A setting can be trained from its scheme only if that did not follow each fold's rows."""
    setting = result.cheapest
    scheme, *others = set(result.evaluations[setting].schemes)
    is_threshold = result.parameter == "threshold"
    if others or has_remedy or result.parameter == "undersample" or (is_threshold and not setting):
        return step("To build a model and test it fairly", "choose", data, without=["folds"])
    flags = ["--scheme", scheme, *(["--threshold", str(setting)] if is_threshold else [])]
    flags += ["--out", unused("model.wbm")]
    return step("To train it at that setting", "train", data, flags=flags, without=["costs"])
