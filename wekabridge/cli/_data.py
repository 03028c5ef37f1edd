"""profile and convert."""

from dataclasses import replace
from pathlib import Path

import click

import wekabridge as wb
from wekabridge._errors import InputError
from wekabridge._shell import as_argument
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._next import Step, comparing, scheme_flags, unused
from wekabridge.cli._options import Reading, Showing
from wekabridge.report import Answer, Block, Document, Paragraph, class_sentence


@shared.data_command
@click.argument("data")
@shared.showing
@shared.reading
def profile(data: str, reading: Reading, showing: Showing) -> None:
    """Measure imbalance, overlap and disjuncts, and give advice."""
    showing.show(wb.profile(reading.load(data), positive=reading.positive), then=comparing(data))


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
    notes = notes_on_writing(written, written, destination)
    blocks: list[Block] = [
        Answer(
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
    ok = all(opinion.outcome != "different" for opinion in opinions)
    then = using(written, destination) if ok else None
    Showing(json).show(Document("", blocks), lambda: values, ok=ok, then=then)


def using(written: "wb.Dataset", path: str) -> Step | None:
    """What to do with a table that was just written. No option of its source applies to it."""
    from wekabridge.data import has_numeric_class
    from wekabridge.leaks import leaking_filters

    if written.target_index is None:
        return None
    words = [as_argument(path)]
    if written.target_index != len(written.attributes) - 1:
        words += ["--target", written.target]
    if has_numeric_class(written):
        words += scheme_flags("M5P")
    if leaking_filters(written.relation):
        words += ["--out", unused("model.wbm")]
        return Step(
            "These rows cannot give a fair test. To train on them", ["wekabridge", "train", *words]
        )
    return Step("To test a model on them", ["wekabridge", "evaluate", *words])


def notes_on_writing(data: "wb.Dataset", written: "wb.Dataset", destination: str) -> list[str]:
    """How the table was read, and what Weka needs to be told of the written file."""
    from wekabridge.data import column_notes, sentences_of
    from wekabridge.io import format_of

    notes = sentences_of(column_notes(data))
    position = written.target_index
    if format_of(destination) == "arff" and position not in (None, len(written.attributes) - 1):
        notes.append(f"Weka takes the last column as the class, so choose {written.target} there.")
    return notes
