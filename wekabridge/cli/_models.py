"""train, predict and schemes."""

import click

from wekabridge._errors import InputError
from wekabridge._files import check_writable
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import print_json, tell
from wekabridge.report import Block, Code, Document, Heading, Paragraph, Table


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
    model = train_model(WrittenScheme(written, costs), TrainingRows(training))
    save_model(model, out)
    text = model.text()
    Showing(json).show(
        Document("", [Code(model.scheme), Code(text)]),
        lambda: {"scheme": model.scheme, "model": text},
    )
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
    needed. If the data has one, it is the column "actual".
    """
    import numpy as np
    import pandas as pd

    from wekabridge.data import column_cells, column_names, load_like, to_series
    from wekabridge.jvm import read_model
    from wekabridge.metrics import decide
    from wekabridge.report import check_ending, frame_as_csv, save_frame

    if out is not None:
        check_ending(out, (".csv",))
    fitted = read_model(model)
    rows = load_like(data, fitted.header, reading.options)
    scores, classes = fitted.scores(rows), fitted.header.classes
    frame = pd.DataFrame(scores, columns=[f"p_{label}" for label in classes])
    frame.insert(0, "predicted", np.array([*classes, None], dtype=object)[decide(scores)])
    if fitted.header.target in column_names(rows):
        column = column_names(rows).index(fitted.header.target)
        frame.insert(0, "actual", to_series(rows.attributes[column], column_cells(rows, column)))
    frame.insert(0, "row", range(len(frame)))
    if out is not None:
        save_frame(frame, out)
        tell(f"Wrote {len(frame):,} predictions to {out}")
    if json:
        print_json(frame)
    elif out is None:
        print(frame_as_csv(frame), end="")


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
