"""train and predict."""

from typing import TYPE_CHECKING, Any

import click

from wekabridge import data as tables
from wekabridge._errors import InputError
from wekabridge._shell import typed
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._modelling import Modelling, learns_from_costs, model_text
from wekabridge.cli._next import LeadingOn, step
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import print_csv, print_json, tell
from wekabridge.report import (
    Answer,
    Code,
    Document,
    Paragraph,
    class_name,
    class_sentence,
    joined,
    model_name,
    plain_text,
    scheme_block,
)

if TYPE_CHECKING:
    from wekabridge._arrays import Floats, Ints
    from wekabridge.data import Dataset
    from wekabridge.jvm import Model
    from wekabridge.splits import DesignRequest

_ROWS_TO_SCORE = 1000


@shared.data_command
@click.argument("data")
@click.option(
    "--out",
    type=OutputFile(),
    required=True,
    metavar="MODEL",
    help="Write the model to this file. A name that ends in .model gets the Explorer's format.",
)
@shared.modelling
@click.option(
    "--costs",
    help="Say what mistakes cost, for --threshold costs, the CostSensitive remedy, or a "
    "CostSensitiveClassifier that has no costs of its own.",
)
@shared.training_design
@shared.jobs
@shared.stock
@shared.json
@shared.reading
def train(
    data: str,
    out: str,
    modelling: Modelling,
    costs: str | None,
    design: "DesignRequest",
    jobs: int,
    json: bool,
    reading: Reading,
) -> None:
    """Train a classifier, a regressor or a remedy on all rows, and save it.

    The columns of --groups, --time and --fold-column are not learned from, as in the test. The
    inner folds of --calibrate and of a tuned --threshold keep to the groups or the times.
    """
    from wekabridge import evaluation
    from wekabridge.jvm import check_model_path, save_model
    from wekabridge.leaks import leaking_filters

    check_model_path(out, has_rule=modelling.has_rule)
    _check_reading_is_kept(out, reading)
    aim, rows = modelling.aim(costs), reading.load(data, design)
    regresses = evaluation.only_regresses(modelling.classifier)
    task = evaluation.Task.of(
        rows, design, costs, reading.positive, is_tested=False, for_regressor=regresses
    )
    if costs is not None and aim["costs"] is None:
        _check_costs_are_used(modelling)
    model = evaluation.train(modelling.model(costs, reading.positive), task, jobs)
    _record_usual_share(model, task.design.training)
    save_model(model, out)  # first, so that no failure to show it loses the model
    text, name = model_text(model), model_name(model.scheme)
    aim_text = f"predict {task.data.target}"
    if not task.is_numeric:
        aim_text = f"find {class_name(task.data.target, task.label)}"
    answer = Answer(f"Trained {name} on {len(task.data):,} rows, to {aim_text}.")
    notes = (Paragraph(note, "note") for note in task.notes)
    is_leaked = bool(leaking_filters(task.data.relation))
    values = {
        "scheme": model.scheme,
        "target": task.data.target,
        "positive": task.label,
        "model": text,
    }
    Showing(json).show(
        Document("", [answer, scheme_block(model.scheme), Code(text), *notes]),
        lambda: values | ({"threshold": model.rule.cut} if model.rule else {}),
        then=None if is_leaked else step("To test it on held-out rows", "evaluate", data),
    )
    tell(f"Wrote {out}")


def _record_usual_share(model: "Model", data: "Dataset") -> None:
    from wekabridge.data import sample_of
    from wekabridge.estimators import record_decisions

    if not tables.has_numeric_class(data):
        record_decisions(model, model.answers(sample_of(data, most=_ROWS_TO_SCORE))[1])


def _check_reading_is_kept(out: str, reading: Reading) -> None:
    from wekabridge.data import Unsettled, flag_of

    options = reading.options
    lost = [*options.given("missing", "decimal", "date_format")]
    lost += ["types"] if "finite" in options.types.values() else []
    if lost and out.lower().endswith(".model") and not options.as_is:
        cause = (
            f"{out} would get Weka's format, which does not record {', '.join(map(flag_of, lost))}"
            ", so new rows would be misread. Use a name that ends in .wbm."
        )
        raise Unsettled([cause], ["--as-is"], "To write it all the same, add this:")


def _check_costs_are_used(modelling: Modelling) -> None:
    from wekabridge.jvm import parse
    from wekabridge.schemes import has_costs

    if learns_from_costs(modelling.classifier, modelling.remedy):
        return
    if has_costs(written := parse(modelling.classifier, "classifier")):
        refuse_idle(["costs"], "the scheme has its own cost matrix")
    flag = typed(["--scheme", f"CostSensitiveClassifier -W {written.short_name}"])
    raise InputError(
        "To decide by the costs, add --threshold costs. Costs change training only inside "
        f"{flag}, or with --remedy CostSensitive."
    )


@shared.data_command
@click.argument("model")
@click.argument("data")
@click.option(
    "--out",
    type=OutputFile(),
    metavar="FILE.csv",
    help="Write the predictions to this file, in place of printing them.",
)
@click.option(
    "--reasons",
    type=click.IntRange(min=1),
    metavar="N",
    help="Add the N columns that moved each row's score most, for the positive class.",
)
@shared.keep
@shared.json
@shared.reading
def predict(
    model: str,
    data: str,
    out: str | None,
    reasons: int | None,
    keep: tuple[str, ...],
    json: bool,
    reading: Reading,
) -> None:
    """Predict the class of each row, and print the result as CSV.

    MODEL is from `train`, or a .model file from Weka. Columns are matched by name, and no class is
    needed. If the data has one, it is the column "actual". The data is read as the training file
    was. For a CSV file or a sheet, the column "line" says where each row stands in it.

    It stops if a column has become empty, lies mostly outside its training range, or has no known
    label. --as-is scores such rows anyway.
    """
    import numpy as np
    import pandas as pd

    from wekabridge.data import column_cells, origin_of, to_series
    from wekabridge.io import columns_as_typed, load_like, warn_of_idle_options
    from wekabridge.report import check_ending, frame_as_csv, save_frame

    if out is not None:
        check_ending(out, (".csv",))
    if reasons is None:
        refuse_idle(["positive"], "every class gets its score")
    fitted = model_for(model, data, reading)
    rows = load_like(data, fitted.header, reading.options)
    warn_of_idle_options(data, rows, reading.options)
    kept = columns_as_typed(data, keep, origin_of(rows).stated, len(rows)) if keep else None
    notes = _check_drift(fitted, rows, as_is=bool(reading.options.as_is))
    scores, decisions = fitted.answers(rows)
    if tables.has_numeric_class(fitted.header):
        frame = pd.DataFrame({"predicted": decisions})
    else:
        classes = fitted.header.classes
        frame = pd.DataFrame(scores, columns=[f"p_{label}" for label in classes])
        frame.insert(0, "predicted", np.array([*classes, None], dtype=object)[decisions])
    if (column := _actual_column(rows, fitted.header.target, reading.target)) is not None:
        frame.insert(0, "actual", to_series(rows.attributes[column], column_cells(rows, column)))
    frame.insert(0, "row", range(len(frame)))
    if (lines := origin_of(rows).lines) is not None:
        frame["line"] = lines
    if reasons is not None:
        from wekabridge.decisions import Reasoner
        from wekabridge.estimators import estimator_of

        reasoner = Reasoner.of(estimator_of(fitted), rows, reading.positive)
        frame = frame.join(reasoner.largest(np.arange(len(rows)), reasons))
        aim = "" if reasoner.label is None else f" for {reasoner.label}"
        notes.append(f"Reasons add to a typical row's score{aim}, {reasoner.typical_score:.3g}.")
    if kept is not None:
        from wekabridge.evaluation import beside

        frame = beside(frame, kept)
    if json:
        print_json(frame.assign(target=fitted.header.target))
    elif out is None:
        print_csv(frame_as_csv(frame))
    answer = Answer((_tally(fitted, decisions) + class_sentence(fitted.header.target)).strip())
    told: Any = Document("", [answer, *(Paragraph(note, "note") for note in notes if note)])
    if (row := _surest_flagged(fitted, scores, decisions)) is not None:
        then = step("For the surest of them", "explain", model, data, flags=["--row", str(row)])
        told = LeadingOn(told, then)
    tell(plain_text(told, None))
    if out is not None:
        save_frame(frame, out)
        tell(f"Wrote {len(frame):,} predictions to {out}")


def _surest_flagged(model: "Model", scores: "Floats", decisions: "Ints") -> int | None:
    """Only of a model that knows a typical row, from which to explain it."""
    task, history = model.trained_for, model.history
    if task is None or not (history and history.columns) or tables.has_numeric_class(model.header):
        return None
    rows = (decisions == task.positive).nonzero()[0]
    return int(rows[scores[rows, task.positive].argmax()]) if len(rows) else None


def _check_drift(model: "Model", rows: "Dataset", *, as_is: bool) -> list[str]:
    """Stop for broken input, or give the notes on it."""
    from wekabridge.data import Unsettled, align

    drift = model.drift(rows, align(rows, model.header, with_class=False))
    if drift.broken and not as_is:
        hint = "Check how the file was made. To score these rows all the same, add this:"
        raise Unsettled(drift.broken, ["--as-is"], hint)
    return [*drift.broken, drift.shift_note]


def _tally(model: "Model", decisions: "Ints") -> str:
    """How many rows were flagged, beside what is usual."""
    history, task, size = model.history, model.trained_for, len(decisions)
    if tables.has_numeric_class(model.header) or not size:
        return f"Predicted {size:,} rows."
    classes = model.header.classes
    if task is None:
        counts = (f"{(decisions == code).sum():,} as {label}" for code, label in enumerate(classes))
        return f"Predicted {joined(list(counts))}."
    count, label = (decisions == task.positive).sum(), classes[task.positive]
    flagged = f"Flagged {count:,} of {size:,} rows as {label} ({count / size:.1%})"
    if history is None:
        return f"{flagged}."
    if history.flagged is None:
        share = history.counts[task.positive] / sum(history.counts)
        return f"{flagged}; {share:.1%} of the training rows were {label}."
    where = "in its test" if history.tested else "in training"
    return f"{flagged}; the usual share, {where}, is {history.flagged:.1%}."


def model_for(path: str, data: str, reading: Reading) -> "Model":
    """The rows to predict stand in for the training data of a model that has no header."""
    from wekabridge.jvm import read_model

    try:
        model = read_model(path)
    except InputError as error:
        try:
            rows = reading.load(data, needs_class=False)
        except InputError as also:
            raise InputError(f"{error} {also}") from None
        return read_model(path, rows)  # any other fault of the model is raised again
    refuse_idle(["types"], "the columns have the types that they had in training")
    refuse_idle(["partitioning"], "folds play no part in predicting")
    return model


def _actual_column(rows: "Dataset", trained: str, named: str | int | None) -> int | None:
    from wekabridge.data import column_names, find_column

    names = column_names(rows)
    if named is not None:
        return find_column(named, names)
    return names.index(trained) if trained in names else None
