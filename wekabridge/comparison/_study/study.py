"""Running a study file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wekabridge._errors import InputError, warn
from wekabridge._files import PathLike
from wekabridge.comparison._compare import compare
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._lineup import check_baseline, pairings
from wekabridge.comparison._plan import named_datasets
from wekabridge.comparison._study.record import differences, record_of_study
from wekabridge.comparison._study.schema import StudyFile
from wekabridge.comparison._tables import per_fold_with_fits
from wekabridge.comparison._view import ComparisonView
from wekabridge.data import ReadOptions
from wekabridge.io import SAMPLE_NAMES, format_of, load_with
from wekabridge.jvm import OUR_CLASSES, build, parse
from wekabridge.metrics import metric_named
from wekabridge.report import (
    PAGE_FORMATS,
    PLOT_FORMATS,
    TABLE_FORMATS,
    Document,
    check_ending,
    save_frame,
    save_plots,
    save_report,
)
from wekabridge.splits import Column, FileToTest

_ENDINGS = {
    "table": TABLE_FORMATS,
    "diagram": PLOT_FORMATS,
    "plot": PLOT_FORMATS,
    "report": PAGE_FORMATS,
    "per_fold": (".csv",),
}
#: Weka's schemes that load a model, always or with an option, and so run whatever it holds.
_LOADERS = {
    "SerializedClassifier": None,
    "SerializedFilter": None,
    "Vote": "-P",
    "InputMappedClassifier": "-L",
}


def run_study(
    path: PathLike, *, fresh: bool = False, n_jobs: int | None = -1, progress: bool | None = None
) -> Comparison:
    """Run or resume the comparison that a study file describes, and write its outputs.

    Finished cells are kept in a store beside the file. If the file has a record of an earlier run,
    each difference in the versions, the data or the results is a warning, and one of the notes.

    Parameters
    ----------
    path : path
        A TOML file, written by hand or by ``wekabridge compare --save-study``. Its paths are
        relative to itself. It can name no code to run.
    fresh : bool, default=False
        Compute every cell again, and leave the store alone.
    n_jobs : int, default=-1
        How many folds to train at once.
    progress : bool, optional
        Whether to show progress, as for :func:`compare`.

    Returns
    -------
    Comparison
        The results.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     study = pathlib.Path(folder, "study.toml")
    ...     _ = study.write_text('data = "iris"\\nremedies = ["Baseline", "RUSBoost"]')
    ...     run_study(study).schemes
    ['Baseline', 'RUSBoost']
    """
    study = Study(path)
    result = study.run(fresh=fresh, n_jobs=n_jobs, progress=progress)
    study.write_outputs(result)
    return result


class Study:
    """All that can be checked without the data is checked here."""

    def __init__(self, path: PathLike) -> None:
        self.file = file = StudyFile(path)
        self.baseline = file.values.get("baseline")
        self.outputs = {
            key: [self._located(name) for name in file.texts("outputs", key)] for key in _ENDINGS
        }
        self.store = self._located(file.table("outputs").get("store", f"{file.path.stem}.sqlite"))
        with file.at("", "metrics"):
            self.metrics = [metric_named(name).name for name in file.texts("", "metrics")]
        with file.at("", "remedies"):
            paired = pairings(file.values.get("remedies"), file.values.get("base", "J48"))
        written = [("schemes", *pair) for pair in file.table("schemes").items()]
        for table, key, text in [*written, *(("", "base", t) for t in file.texts("", "base"))]:
            with file.at(table, key):
                _check_scheme(text)
        with file.at("", "baseline"):
            check_baseline(self.baseline, paired, file.table("schemes"))
        with file.at("outputs", "store"):
            self._check_output(self.store, (self.store.suffix.lower(),))
        for key, paths in self.outputs.items():
            with file.at("outputs", key):
                for output in paths:
                    self._check_output(output, _ENDINGS[key])

    def _located(self, name: str) -> Path:
        return self.file.path.parent / Path(name).expanduser()

    def _source(self, name: str) -> str | Path:
        path = self._located(name)
        return name if name in SAMPLE_NAMES and not path.exists() else path

    def _check_output(self, output: Path, endings: tuple[str, ...]) -> None:
        names = (*self.file.texts("", "data"), *self.file.texts("design", "test"))
        inputs, target = [self._located(name).resolve() for name in names], output.resolve()
        if not target.is_relative_to(self.file.path.parent.resolve()):
            raise InputError(
                f"A study writes only in its own folder or below it, and {output} is elsewhere."
            )
        if target in inputs or (format_of(output) and target.parent in inputs):
            raise InputError(
                f"{output} would replace the data, or be taken for data. Choose another name."
            )
        with suppress(OSError):  # the check below says what is wrong
            output.parent.mkdir(parents=True, exist_ok=True)
        check_ending(output, endings)

    def run(self, *, fresh: bool, n_jobs: int | None, progress: bool | None = None) -> Comparison:
        file, values = self.file, self.file.values
        reading, design = file.table("reading"), file.table("design")
        target, partitioning = reading.pop("target", None), design.pop("partitioning", None)
        options = ReadOptions(**reading)
        aside = [design[key] for key in ("groups", "time", "fold_column") if key in design]
        if "fold_column" in design:
            with file.at("design", "fold_column"):
                if "folds" in design:
                    raise InputError("Choose one way to test: folds or fold_column.")
            design["folds"] = Column(design.pop("fold_column"))
        if "test" in design:
            design["test"] = FileToTest(self._source(design["test"]), options)
        with file.at("", "data"):
            sources = [self._source(name) for name in file.texts("", "data")]
            data = named_datasets(
                sources, lambda source: load_with(source, options, target, partitioning, aside)
            )
        costs = values.get("costs")
        if isinstance(costs, str) and os.path.isfile(self._located(costs)):
            costs = self._located(costs)
        result = compare(
            data,
            file.table("schemes") or None,
            remedies=values.get("remedies"),
            base=values.get("base", "J48"),
            **design,
            costs=costs,
            positive=values.get("positive"),
            metrics=self.metrics,
            store=None if fresh else self.store,
            n_jobs=n_jobs,
            progress=progress,
        )
        self.differences = differences(file.table("record"), record_of_study(result))
        for difference in self.differences:
            warn(difference)
        result._framing = replace(result._framing, notes=tuple(self.differences))
        return result

    def view(self, result: Comparison) -> ComparisonView:
        return ComparisonView(result, None, self.baseline)

    def write_outputs(self, result: Comparison) -> list[Path]:
        """Return the files that were written."""
        view, written = self.view(result), []
        for path in self.outputs["table"]:
            is_for_each = "{metric}" in path.name
            for metric in (self.metrics if is_for_each else []) or [view.metric.name]:
                written.append(path.with_name(path.name.replace("{metric}", metric)))
                result.save_table(written[-1], metric, self.baseline)
        writers: dict[str, Callable[[Path], None]] = {
            "per_fold": lambda path: save_frame(per_fold_with_fits(result), path),
            "report": lambda path: save_report(
                view, path, f"wekabridge study {self.file.path.name}"
            ),
            "plot": lambda path: save_plots(view, path),
            "diagram": lambda path: save_plots(Document("", list(view.rank_plots()[:1])), path),
        }
        for key, write in writers.items():
            for path in self.outputs[key]:
                write(path)
                written.append(path)
        return written


def _check_scheme(text: str) -> None:
    scheme = parse(text, "classifier")
    for part in scheme.walk():
        flag = _LOADERS.get(part.short_name, "")
        names_java = any(isinstance(o, str) and re.search(r"\bjava\s*\(", o) for o in part.options)
        is_foreign = not part.name.startswith(("weka.", OUR_CLASSES)) or ".scripting." in part.name
        if flag is None or (flag and flag in part.options) or names_java or is_foreign:
            raise InputError(
                f"A study runs no code of its own, and {part.short_name} would load or call some. "
                "Run this scheme with compare."
            )
    build(scheme)
