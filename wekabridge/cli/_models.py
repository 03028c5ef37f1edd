"""train, predict and schemes."""

import contextlib
from typing import TYPE_CHECKING

import click

from wekabridge._errors import InputError, UnknownNameError, shown, warn
from wekabridge._files import check_writable
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._idle import warn_of_idle
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import print_csv, print_json, tell
from wekabridge.report import Block, Code, Document, Heading, Paragraph, Table, class_sentence

if TYPE_CHECKING:
    from wekabridge.data import Dataset
    from wekabridge.jvm import Model


@shared.data_command
@click.argument("data")
@click.option(
    "--out",
    type=OutputFile(),
    required=True,
    metavar="MODEL",
    help="The model file. A name ending in .model gets the Explorer's format.",
)
@shared.scheme
@click.option("--costs", help="For a CostSensitiveClassifier that has none of its own.")
@shared.stock
@shared.json
@shared.reading
def train(
    data: str, out: str, scheme: str, costs: str | None, json: bool, reading: Reading
) -> None:
    """Train a classifier on all rows, and save it."""
    from wekabridge.experiments import positive_index
    from wekabridge.jvm import parse, save_model
    from wekabridge.schemes import TrainingRows, WrittenScheme, has_costs, train_model

    check_writable(out)
    training, written = reading.load(data), parse(scheme, "classifier")
    positive_index(training, reading.positive, 1)
    if costs is not None and not has_costs(written):
        raise InputError(
            "Costs change training only inside --scheme 'CostSensitiveClassifier -W "
            f"{written.short_name}'."
        )
    warn_of_idle(["positive"], "a model is trained on all its classes alike")
    rows = TrainingRows(training)
    if costs is not None:
        with contextlib.suppress(InputError):  # which means that the scheme needs them
            WrittenScheme(written)(rows)
            warn_of_idle(["costs"], "the scheme has its own cost matrix")
    if out.lower().endswith(".model") and (
        reading.missing or reading.decimal or reading.date_format
    ):
        warn(
            f"{out} gets Weka's format, which does not record how the data was read. Give predict "
            "the same reading options, or use a name that ends in .wbm."
        )
    model = train_model(WrittenScheme(written, costs), rows)
    text, about = model.text(), Paragraph(class_sentence(training.target).strip())
    Showing(json).show(
        Document("", [Code(model.scheme), Code(text), about]),
        lambda: {"scheme": model.scheme, "target": training.target, "model": text},
    )
    save_model(model, out)
    tell(f"Wrote {out}")


@shared.data_command
@click.argument("model")
@click.argument("data")
@click.option(
    "--out", type=OutputFile(), metavar="FILE.csv", help="Write here in place of printing."
)
@shared.json
@shared.reading
def predict(model: str, data: str, out: str | None, json: bool, reading: Reading) -> None:
    """Predict each row, as CSV.

    MODEL is from `train`, or a .model file from Weka. Columns are matched by name, and no class is
    needed. If the data has one, it is the column "actual". The data is read as the training file
    was. For a CSV file or a sheet, the column "line" says where each row stands in it.
    """
    import numpy as np
    import pandas as pd

    from wekabridge.data import column_cells, load_like, reading_of, to_series, warn_of_idle_options
    from wekabridge.metrics import decide
    from wekabridge.report import check_ending, frame_as_csv, save_frame

    if out is not None:
        check_ending(out, (".csv",))
    warn_of_idle(["positive"], "every class gets its score")
    fitted = _model_for(model, data, reading)
    rows = load_like(data, fitted.header, reading.options)
    warn_of_idle_options(data, rows, reading.options)
    scores, classes = fitted.scores(rows), fitted.header.classes
    frame = pd.DataFrame(scores, columns=[f"p_{label}" for label in classes])
    frame.insert(0, "predicted", np.array([*classes, None], dtype=object)[decide(scores)])
    if (column := _actual_column(rows, fitted.header.target, reading.target)) is not None:
        frame.insert(0, "actual", to_series(rows.attributes[column], column_cells(rows, column)))
    frame.insert(0, "row", range(len(frame)))
    if (lines := reading_of(rows).lines) is not None:
        frame["line"] = lines
    if json:
        print_json(frame.assign(target=fitted.header.target))
    elif out is None:
        print_csv(frame_as_csv(frame))
    tell(class_sentence(fitted.header.target).strip())
    if out is not None:
        save_frame(frame, out)
        tell(f"Wrote {len(frame):,} predictions to {out}")


def _model_for(path: str, data: str, reading: Reading) -> "Model":
    """The rows to predict stand in for the training data of a model that has no header."""
    from wekabridge.jvm import read_model

    try:
        model = read_model(path)
    except InputError as error:
        try:
            rows = reading.load(data)
        except InputError as also:
            raise InputError(f"{error} {also}") from None
        return read_model(path, rows)  # any other fault of the model is raised again
    warn_of_idle(["types"], "the columns have the types that they had in training")
    warn_of_idle(["partitioning"], "folds play no part in predicting")
    return model


def _actual_column(rows: "Dataset", trained: str, named: str | None) -> int | None:
    from wekabridge.data import column_names, find_column

    names = column_names(rows)
    if named is not None:
        try:
            return find_column(named, names)
        except UnknownNameError:
            warn(f"--target has no effect here: these rows have no column {shown(named)}.")
    return names.index(trained) if trained in names else None


@click.command(cls=StrictCommand)
@click.argument("name", required=False)
@shared.json
def schemes(name: str | None, json: bool) -> None:
    """List Weka's classifiers and filters, or the options of one."""
    from wekabridge.jvm import about, matches, options_of, resolve, scheme_names, short_name

    blocks: list[Block] = []
    if name is None:
        listing = {
            "classifiers": scheme_names("classifier"),
            "filters": scheme_names("filter"),
        }
        packages: dict[str, list[str]] = {}
        for full_name in (*listing["classifiers"], *listing["filters"]):
            packages.setdefault(full_name.rpartition(".")[0], []).append(short_name(full_name))
        for package, members in packages.items():
            blocks += [Heading(package), Paragraph(", ".join(members))]
        blocks.append(Paragraph(f"SMOTE stands for {resolve('SMOTE', 'filter')}."))
        Showing(json).show(Document("", blocks), lambda: listing)
        return
    found = matches(name, "classifier") + matches(name, "filter")
    described = []
    for full_name in found or [resolve(name, "scheme")]:
        purpose, options = about(full_name), options_of(full_name)
        described.append(
            {"name": full_name, "about": purpose, "options": [o._asdict() for o in options]}
        )
        rows = [[option.synopsis, option.description] for option in options]
        blocks += [
            Heading(full_name),
            Paragraph(" ".join(purpose.split())),
            Table(["Option", "Meaning"], rows, text_columns=(0, 1)),
        ]
    Showing(json).show(Document("", blocks), lambda: described)
