"""filter, resample and select."""

import re
from collections.abc import Sequence
from typing import Any

import click

import wekabridge as wb
from wekabridge._errors import InputError, listed, unknown, warn
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._data import notes_on_writing, using
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._next import Step, scheme_flags, step
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import tell
from wekabridge.report import Answer, Block, Document, Paragraph, Table, amount, class_sentence

_PARAMETER = re.compile(r"\w+=")
_FEW = 5

_filters = click.option(
    "--filter",
    "filters",
    multiple=True,
    help="Apply this Weka filter, such as 'Normalize' or 'SMOTE -P 200', or this sampler of "
    "wekabridge's with its parameters, such as 'SMOTE ratio=1 label=all'. Repeatable.",
)


@shared.data_command
@click.argument("source", metavar="DATA")
@click.argument("destination", type=OutputFile(), metavar="OUT")
@_filters
@click.option(
    "--no-class", is_flag=True, help="Take no column as the class, so that all are filtered."
)
@shared.json
@shared.reading
def filter(
    source: str,
    destination: str,
    filters: Sequence[str],
    no_class: bool,
    json: bool,
    reading: Reading,
) -> None:
    """Run Weka's filters over a whole data set, one after another.

    OUT is an .arff, .csv, .tsv or .parquet file.
    """
    from wekabridge.io import check_destination
    from wekabridge.preprocessing import load_without_class

    check_destination(destination)
    if not filters:
        raise InputError("Give one or more filters, such as --filter Normalize.")
    if no_class:
        refuse_idle(["target", "positive"], "no column is the class")
        data = load_without_class(source, reading.options, reading.partitioning)
    else:
        data = reading.load(source)
    _write(data, _filtered(data, filters, reading.positive), destination, json)


@shared.data_command
@click.argument("source", metavar="IN")
@click.argument("destination", type=OutputFile(), metavar="OUT")
@_filters
@click.option(
    "--remedy", metavar="NAME", help="Resample as this remedy does, in place of --filter."
)
@shared.json
@shared.reading
def resample(
    source: str,
    destination: str,
    filters: Sequence[str],
    remedy: str | None,
    json: bool,
    reading: Reading,
) -> None:
    """Write resampled rows. They are for training, never for testing.

    OUT is an .arff, .csv, .tsv or .parquet file.
    """
    from wekabridge.io import check_destination

    check_destination(destination)
    if bool(filters) == (remedy is not None):
        raise InputError("Give either --filter, such as --filter 'SMOTE -P 200', or --remedy NAME.")
    data = reading.load(source)
    if remedy is None:
        result = _filtered(data, filters, reading.positive)
    else:
        result = _remedied(remedy, data, reading.positive)
    _write(data, result, destination, json)


@shared.data_command
@click.argument("data")
@click.option(
    "--evaluator", default="CfsSubsetEval", help="Judge the columns with this evaluator of Weka's."
)
@click.option(
    "--search",
    help="Use this search of Weka's, such as 'Ranker -N 5'.  [default: Ranker or BestFirst, as "
    "the evaluator needs]",
)
@click.option("--folds", type=int, metavar="N", help="Also select in each of N folds.")
@click.option("--seed", default=1, help="Use this seed to divide the rows into folds.")
@click.option(
    "--out",
    type=OutputFile(),
    metavar="DATA",
    help="Write the selected columns and the class to this file.",
)
@shared.showing
@shared.reading
def select(
    data: str,
    evaluator: str,
    search: str | None,
    folds: int | None,
    seed: int,
    out: str | None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Select or rank columns, as the Explorer's panel Select attributes does."""
    from wekabridge.io import check_destination
    from wekabridge.splits import DesignRequest

    refuse_idle(["positive"], "a selection treats all classes alike")
    if out is not None:
        check_destination(out)
    table = reading.load(data, DesignRequest())
    found = wb.select_attributes(table, evaluator, search, folds=folds, seed=seed)
    if out is not None:
        _save(found.reduced(), out)
        tell(f"Wrote {out}")
    if len(found.selected) == len(found.ranking) > _FEW and found.merit is None and not search:
        flags = ["--search", f"Ranker -N {_FEW}"]
        then = step(f"To keep the first {_FEW}", "select", data, flags=flags)
    else:
        then = _testing(data, evaluator, search or found.search.split()[0], table)
    showing.show(found, ok=found.ok, then=then)


def _testing(data: str, evaluator: str, search: str, table: "wb.Dataset") -> Step:
    from wekabridge.data import has_numeric_class
    from wekabridge.jvm import Scheme

    base = "M5P" if has_numeric_class(table) else "J48"
    search = search.removeprefix("weka.attributeSelection.")
    selecting = Scheme("AttributeSelectedClassifier", ("-E", evaluator, "-S", search, "-W", base))
    flags, lead = scheme_flags(base, str(selecting)), "To test it, selecting again in each fold"
    return step(lead, "compare", data, flags=flags, without=["folds", "seed"])


def _filtered(data: "wb.Dataset", texts: Sequence[str], positive: str | None) -> "wb.Dataset":
    takes_positive = False
    for text in texts:
        step = _step(text, data, positive)
        takes_positive |= repr(step) != repr(_step(text, data, None))
        data = wb.apply_filters(data, step)
    if not takes_positive:
        refuse_idle(["positive"], "each filter names its own class, or treats all alike")
    return data


def _save(result: "wb.Dataset", destination: str) -> None:
    from wekabridge.io import format_of
    from wekabridge.leaks import leaking_filters

    result.save(destination)
    if format_of(destination) != "arff" and leaking_filters(result.relation):
        warn(
            f"{destination} does not record that its rows were resampled or filtered by their "
            "class. Never test on them."
        )


def _write(data: "wb.Dataset", result: "wb.Dataset", destination: str, json: bool) -> None:
    from wekabridge.data import is_weighted

    _save(result, destination)
    target = None if result.target_index is None else result.target
    notes = notes_on_writing(data, result, destination)
    rows, columns = len(result), len(result.attributes)
    wrote = f"Wrote {rows:,} rows and {columns:,} columns to {destination}.{class_sentence(target)}"
    sizes = {"before": _class_sizes(data), "after": _class_sizes(result)}
    blocks: list[Block] = [Answer(wrote)]
    if all(sizes.values()):
        lines = [
            [label, *(amount(side.get(label, 0)) for side in sizes.values())]
            for label in sizes["before"] | sizes["after"]
        ]
        unit = "total weight" if is_weighted(result) else "rows"
        blocks.append(Table(["Class", "Before", "After"], lines, title=f"The {unit} of each class"))
    Showing(json).show(
        Document("", [*blocks, *(Paragraph(note, "note") for note in notes)]),
        lambda: sizes | {"rows": rows, "columns": columns, "target": target, "notes": notes},
        then=using(result, destination),
    )


def _class_sizes(data: "wb.Dataset") -> dict[str, float]:
    """It is empty unless the class has labels."""
    from wekabridge.data import class_attribute
    from wekabridge.schemes import TrainingRows

    if data.target_index is None or class_attribute(data).kind != "nominal":
        return {}
    return dict(zip(map(str, data.classes), TrainingRows(data).sizes, strict=True))


def _remedied(remedy: str, data: "wb.Dataset", positive: str | None) -> "wb.Dataset":
    from wekabridge.data import class_counts
    from wekabridge.metrics import positive_class
    from wekabridge.schemes import REMEDIES, TrainingRows, naming_remedy, remedy_named

    name = remedy_named(remedy)
    if (filters := REMEDIES[name].filters) is None:
        samplers = listed((other for other, row in REMEDIES.items() if row.filters), most=30)
        raise InputError(f"{name} does not resample a table. These remedies do: {samplers}.")
    with naming_remedy(name):
        index = positive_class(positive, data.classes, class_counts(data))
        steps = filters(index, TrainingRows(data, positive=index))
    return wb.apply_filters(data, *steps)


def _step(text: str, data: "wb.Dataset", positive: str | None) -> Any:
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
        return scheme.with_option("C", find_label(positive, data.classes) + 1)
    return scheme
