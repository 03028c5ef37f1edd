"""profile, convert and resample."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import wekabridge as wb
from wekabridge._errors import InputError, listed, unknown, warn
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._options import Reading, Showing
from wekabridge.report import Block, Document, Paragraph, Table, amount, class_sentence

_PARAMETER = re.compile(r"\w+=")


@shared.data_command
@click.argument("data")
@shared.showing
@shared.reading
def profile(data: str, reading: Reading, showing: Showing) -> None:
    """Measure imbalance, overlap and disjuncts, and give advice."""
    showing.show(wb.profile(reading.load(data), positive=reading.positive))


@shared.data_command
@click.argument("source", metavar="IN")
@click.argument("destination", type=OutputFile(), metavar="OUT")
@click.option(
    "--verify",
    is_flag=True,
    help="Check that Weka and liac-arff read the ARFF file as wekabridge does.",
)
@shared.json
@shared.reading
def convert(source: str, destination: str, verify: bool, json: bool, reading: Reading) -> None:
    """Convert between ARFF, KEEL, CSV, Excel and Parquet.

    It also reads XRFF, Weka's JSON, libsvm and C4.5's .names.
    OUT is an .arff, .csv, .tsv or .parquet file.
    """
    from wekabridge.data import origin_of
    from wekabridge.io import check_destination, format_of

    check_destination(destination)
    arff = next(
        (Path(p).expanduser() for p in (destination, source) if format_of(p) == "arff"), None
    )
    if verify and arff is None:
        raise InputError("--verify needs an ARFF file on one side.")
    refuse_idle(["positive"], "a file does not record a positive class")
    data = reading.load(source, needs_class=False)
    doubt = origin_of(data).class_note
    target = None if doubt is not None and doubt.refuses else data.target
    written = data if target else replace(data, target_index=None)
    written.save(destination)
    notes = _notes(written, destination)
    blocks: list[Block] = [
        Paragraph(
            f"Wrote {len(data):,} rows and {len(data.attributes):,} columns to {destination}."
            + class_sentence(target)
        ),
        *(Paragraph(note, "note") for note in notes),
    ]
    opinions = []
    if verify and arff is not None:
        from wekabridge.checks import second_opinions

        # The written file is held against what was read; a source file, against its plain reading.
        expected = (
            data
            if format_of(destination) == "arff"
            else wb.load(arff, encoding=reading.options.encoding)
        )
        opinions = second_opinions(arff, expected)
        verbs = {
            "same": "sees the same cells",
            "different": "sees OTHER cells",
            "cannot read": "cannot read it",
        }
        blocks += [
            Paragraph(f"{o.reader} {verbs[o.outcome]}: {o.detail}.", "note") for o in opinions
        ]
    values = {
        "rows": len(data),
        "columns": len(data.attributes),
        "target": target,
        "notes": notes,
        "readers": [o._asdict() for o in opinions],
    }
    Showing(json).show(
        Document("", blocks), lambda: values, ok=all(o.outcome != "different" for o in opinions)
    )


@shared.data_command
@click.argument("source", metavar="IN")
@click.argument("destination", type=OutputFile(), metavar="OUT")
@click.option(
    "--filter",
    multiple=True,
    help="Apply this Weka filter, such as 'SMOTE -P 200', or this sampler of wekabridge's "
    "with its parameters, such as 'SMOTE ratio=1 label=all'. Repeatable.",
)
@click.option(
    "--remedy", metavar="NAME", help="Resample as this remedy does, in place of --filter."
)
@shared.json
@shared.reading
def resample(
    source: str,
    destination: str,
    filter: tuple[str, ...],
    remedy: str | None,
    json: bool,
    reading: Reading,
) -> None:
    """Write resampled rows. They are for training, never for testing.

    OUT is an .arff, .csv, .tsv or .parquet file.
    """
    from wekabridge.data import is_weighted
    from wekabridge.io import check_destination, format_of
    from wekabridge.schemes import TrainingRows

    check_destination(destination)
    if bool(filter) == (remedy is not None):
        raise InputError("Give either --filter, such as --filter 'SMOTE -P 200', or --remedy NAME.")
    data = result = reading.load(source)
    before = TrainingRows(data).sizes
    takes_positive = remedy is not None
    if remedy is not None:
        result = _remedied(remedy, data, reading.positive)
    for text in filter:
        sampler = _sampler(text, result, reading.positive)
        takes_positive |= sampler.get_params() != _sampler(text, result, None).get_params()
        result = sampler.resample(result)
    if not takes_positive:
        refuse_idle(["positive"], "each filter names its own class, or treats all alike")
    sizes = {
        "before": dict(zip(map(str, data.classes), before, strict=True)),
        "after": dict(zip(map(str, result.classes), TrainingRows(result).sizes, strict=True)),
    }
    result.save(destination)
    notes = _notes(data, destination)
    if format_of(destination) != "arff":
        warn(f"{destination} does not record that its rows are resampled. Never test on them.")
    rows = [
        [label, *(amount(side.get(label, 0)) for side in sizes.values())]
        for label in sizes["before"] | sizes["after"]
    ]
    unit = "total weight" if is_weighted(result) else "rows"
    table = Table(
        ["Class", "Before", "After"],
        rows,
        f"The {unit} of each class. Wrote {len(result):,} rows to {destination}."
        + class_sentence(result.target),
    )
    Showing(json).show(
        Document("", [table, *(Paragraph(note, "note") for note in notes)]),
        lambda: sizes | {"target": result.target, "notes": notes},
    )


def _notes(data: "wb.Dataset", destination: str) -> list[str]:
    """How the table was read, and what Weka needs to be told of the written file."""
    from wekabridge.data import column_notes, sentences_of
    from wekabridge.io import format_of

    notes = sentences_of(column_notes(data))
    position = data.target_index
    if format_of(destination) == "arff" and position not in (None, len(data.attributes) - 1):
        notes.append(f"Weka takes the last column as the class, so choose {data.target} there.")
    return notes


def _remedied(remedy: str, data: "wb.Dataset", positive: str | None) -> "wb.Dataset":
    from wekabridge.data import class_counts
    from wekabridge.jvm import apply_filter
    from wekabridge.metrics import positive_class
    from wekabridge.schemes import REMEDIES, TrainingRows, naming_remedy, remedy_named

    name = remedy_named(remedy)
    if (filters := REMEDIES[name].filters) is None:
        samplers = listed((other for other, row in REMEDIES.items() if row.filters), most=30)
        raise InputError(f"{name} does not resample a table. These remedies do: {samplers}.")
    with naming_remedy(name):
        index = positive_class(positive, data.classes, class_counts(data))
        steps = filters(index, TrainingRows(data, positive=index))
    for step in steps:
        data = apply_filter(step, data)
    return data


def _sampler(text: str, data: "wb.Dataset", positive: str | None) -> Any:
    """One of our samplers if the text gives NAME=VALUE parameters, or else Weka's filter."""
    from wekabridge.data import find_label
    from wekabridge.jvm import parse
    from wekabridge.schemes import is_smote

    name, *words = text.split() or [""]
    if name == "SMOTEUnderSampler" or (words and all(_PARAMETER.match(word) for word in words)):
        samplers = [each for each in dir(wb) if hasattr(getattr(wb, each), "fit_resample")]
        if name not in samplers:
            raise unknown("sampler with NAME=VALUE parameters called", name, samplers)
        sampler = getattr(wb, name)()
        if positive is not None and "label" in sampler.get_params():
            sampler.set_params(label=positive)
        pairs = (word.partition("=") for word in words)
        return sampler.set_params(**{key: shared.typed_value(value) for key, _, value in pairs})
    scheme = parse(text, "filter")
    if is_smote(scheme) and positive is not None and scheme.value_of("-C") is None:
        return wb.WekaSampler(text, options={"C": find_label(positive, data.classes) + 1})
    return wb.WekaSampler(text)
