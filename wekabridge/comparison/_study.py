"""Study: a comparison as a value, which a TOML file holds and the command line fills in."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from wekabridge import comparison  # whose names load at first use, and some of them pandas
from wekabridge._errors import InputError, warn
from wekabridge._files import PathLike, write_text
from wekabridge._shell import as_argument, typed
from wekabridge.comparison._compare import compare, named_datasets
from wekabridge.comparison._names import Pairing, baselines_of, named_schemes, pairings, roles_of
from wekabridge.comparison._study_file import FORMAT, StudyFile
from wekabridge.comparison._study_record import differences, record_of
from wekabridge.data import Dataset, ReadOptions
from wekabridge.io import SAMPLE_NAMES, format_of, load_with
from wekabridge.jvm import OUR_CLASSES, build, files_named_in, parse
from wekabridge.metrics import metric_named
from wekabridge.report import (
    PAGE_FORMATS,
    PLOT_FORMATS,
    TABLE_FORMATS,
    Document,
    check_ending,
    save_plots,
    save_report,
)
from wekabridge.splits import Column, DesignRequest

if TYPE_CHECKING:
    from wekabridge.comparison._comparison import Comparison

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
    "AddClassification": "-serialized",
    "AddCluster": "-serialized",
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
    study = Study.read(path)
    result = study.run(fresh=fresh, n_jobs=n_jobs, progress=progress)
    study.write_outputs(result)
    return result


@dataclass(frozen=True)
class Study:
    """The fields are the keys of a study file. Only in the file are paths relative to it."""

    data: Sequence[str]
    schemes: Mapping[str, str] = field(default_factory=dict)
    remedies: Sequence[str] = ()
    base: Sequence[str] = ("J48",)
    metrics: Sequence[str] = ()
    baseline: str | None = None
    costs: Any = None
    positive: Any = None
    #: It holds for the reading too, unless that says otherwise.
    as_is: bool = False
    design: DesignRequest = field(default_factory=DesignRequest)
    partitioning: Any = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    target: str | int | None = None
    store: str | None = None
    #: The other files to write, by the keys of ``_ENDINGS``.
    outputs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: What it was read from, if anything.
    file: StudyFile | None = None

    @classmethod
    def read(cls, path: PathLike) -> Study:
        """All that can be checked without the data is checked here."""
        file = StudyFile(path)
        values, design, reading = file.values, file.table("design"), file.table("reading")

        def located(name: str) -> str:
            return str(file.path.parent / Path(name).expanduser())

        def source(name: str) -> str:
            is_sample = name in SAMPLE_NAMES and not os.path.exists(located(name))
            return name if is_sample else located(name)

        if "fold_column" in design:
            with file.at("design", "fold_column"):
                if "folds" in design:
                    raise InputError("Choose one way to test: folds or fold_column.")
            design["folds"] = Column(design.pop("fold_column"))
        if "test" in design:
            design["test"] = source(design["test"])
        if isinstance(costs := values.get("costs"), str) and os.path.isfile(located(costs)):
            costs = located(costs)
        with file.at("", "metrics"):
            metrics = [metric_named(name).name for name in file.texts("", "metrics")]
        target, partitioning = reading.pop("target", None), design.pop("partitioning", None)
        reading.setdefault("as_is", values.get("as_is"))
        study = cls(
            data=[source(name) for name in file.texts("", "data")],
            schemes=file.table("schemes"),
            remedies=file.texts("", "remedies"),
            base=file.texts("", "base") or ["J48"],
            metrics=metrics,
            baseline=values.get("baseline"),
            costs=costs,
            positive=values.get("positive"),
            design=DesignRequest(**design),
            partitioning=partitioning,
            as_is=bool(values.get("as_is", reading["as_is"])),
            reading=ReadOptions(**reading),
            target=target,
            store=located(file.table("outputs").get("store", f"{file.path.stem}.sqlite")),
            outputs={key: [*map(located, file.texts("outputs", key))] for key in _ENDINGS},
            file=file,
        )
        study._check_schemes(file)
        study._check_outputs(file)
        return study

    def save(self, path: PathLike, result: Comparison) -> None:
        """Write it with the record of its result."""
        folder = Path(path).expanduser().resolve().parent
        of_input, of_output = partial(_input_from, folder), partial(_output_from, folder)
        design = {each.name: getattr(self.design, each.name) for each in fields(self.design)}
        if isinstance(self.design.folds, Column):
            design |= {"folds": None, "fold_column": self.design.folds.name}
        design |= {"test": of_input(self.design.test), "partitioning": self.partitioning}
        # The remedies are spelled out, since "all" may be more of them in a later release.
        remedies = [s.remedy for s in self.named_schemes().values() if isinstance(s, Pairing)]
        outputs = {key: [*map(of_output, names)] for key, names in self.outputs.items()}
        values = {
            "format": FORMAT,
            "data": [*map(of_input, self.data)],
            "remedies": [*dict.fromkeys(remedies)],
            "base": [*self.base] if remedies else None,
            "schemes": dict(self.schemes),
            "metrics": [*self.metrics] or [result.metric],
            "baseline": self.baseline,
            "costs": of_input(self.costs),
            "positive": self.positive,
            "as_is": self.as_is or None,
            "design": _given(design),
            "reading": _given({"target": self.target}) | replace(self.reading, as_is=None).given(),
            "outputs": _given(
                {key: names[0] if len(names) == 1 else names for key, names in outputs.items()}
                | {"store": self.store and of_output(self.store)}
            ),
            "record": record_of(comparison.results_of(result)),
        }
        write_text(path, tomli_w.dumps(_given(values)))

    def named_schemes(self) -> dict[str, Any]:
        return named_schemes(self.schemes or None, [*self.remedies] or None, [*self.base])

    def load(self) -> dict[str, Dataset]:
        def load(source: Any) -> Any:
            columns = self.design.columns
            return load_with(
                source, self.reading, self.target, self.partitioning, columns, stops=False
            )

        with nullcontext() if self.file is None else self.file.at("", "data"):
            return named_datasets([*self.data], load)

    def run(
        self, loaded: Mapping[str, Dataset] | None = None, *, fresh: bool = False, **running: Any
    ) -> Comparison:
        """``running`` says where and how the cells run, in the keywords of ``compare``."""
        result = compare(
            loaded or self.load(),
            self.schemes or None,
            remedies=[*self.remedies] or None,
            base=[*self.base],
            metrics=[*self.metrics],
            baseline=self.baseline,
            costs=self.costs,
            positive=self.positive,
            as_is=self.as_is,
            store=None if fresh else self.store,
            **self.design.arguments(self.reading),
            **running,
        )
        if self.file is None:
            return result
        results = comparison.results_of(result)
        found = differences(self.file.table("record"), record_of(results))
        for difference in found:
            warn(difference)
        return comparison.Comparison(replace(results, differences=found))

    def write_outputs(self, result: Comparison) -> list[Path]:
        """Return the files that were written."""
        from wekabridge.comparison._document import rank_plots
        from wekabridge.comparison._ranks import ranks_if_any

        results = comparison.results_of(result)
        command = ""
        if self.file is not None:
            command = typed(["wekabridge", "study", as_argument(self.file.path.name)])

        def save_diagram(path: Path) -> None:
            save_plots(Document("", [*islice(rank_plots(results, ranks_if_any(results)), 1)]), path)

        writers: dict[str, Callable[[Path], None]] = {
            "diagram": save_diagram,
            "plot": partial(save_plots, result),
            "report": lambda path: save_report(result, path, command),
            "per_fold": partial(comparison.save_folds, result),
        }
        files = self._files()
        for key, path, metric in files:
            writers.get(key, partial(result.save_table, metric=metric))(path)
        return [path for _, path, _ in files]

    def _files(self) -> list[tuple[str, Path, str | None]]:
        """Each output with its key. A table whose name has {metric} is one for each metric."""
        metrics = self.metrics or ["roc_auc" if self.costs is None else "total_cost"]
        files: list[tuple[str, Path, str | None]] = []
        for key, names in self.outputs.items():
            for path in map(Path, names):
                if key == "table" and "{metric}" in path.name:
                    files += [
                        (key, path.with_name(path.name.replace("{metric}", m)), m) for m in metrics
                    ]
                else:
                    files.append((key, path, None))
        return files

    def _check_schemes(self, file: StudyFile) -> None:
        with file.at("", "remedies"):
            pairings([*self.remedies] or None, [*self.base])
        written = [("schemes", *pair) for pair in self.schemes.items()]
        for table, key, text in [*written, *(("", "base", text) for text in self.base)]:
            with file.at(table, key):
                for name in files_named_in(_checked_scheme(text)):
                    self._check_named_file(name, file)
        schemes = self.named_schemes()
        with file.at("", "baseline"):
            baselines_of([*schemes], roles_of(schemes), self.baseline)

    def _check_named_file(self, name: str, file: StudyFile) -> None:
        """Weka does not say which of its files it writes, so each is taken for an output."""
        target = Path(name).resolve()
        if "${" in name or not target.is_relative_to(file.path.parent.resolve()):
            raise InputError(
                f"A study writes only in its own folder or below it, and this scheme may write to "
                f"{target}. Name a file in the study's folder. A scheme's paths start from the "
                "working folder."
            )
        outputs = [Path(str(self.store)), *(path for _, path, _ in self._files())]
        if _harms(target, [*self._inputs(file), *map(Path.resolve, outputs)]):
            raise InputError(
                f"This scheme may write to {target}, which the study needs for something else. "
                "Choose another name."
            )

    def _inputs(self, file: StudyFile) -> list[Path]:
        names = [*self.data, self.design.test, self.costs, str(file.path)]
        return [
            Path(name).resolve() for name in names if isinstance(name, str) and os.path.exists(name)
        ]

    def _check_outputs(self, file: StudyFile) -> None:
        inputs = self._inputs(file)
        taken: dict[str, str] = {}
        for key, path, _ in [("store", Path(str(self.store)), None), *self._files()]:
            # Many file systems take names that differ only in letter case for one file.
            target = path.resolve()
            name = str(target).casefold()
            with file.at("outputs", key):
                if not target.is_relative_to(file.path.parent.resolve()):
                    raise InputError(
                        f"A study writes only in its own folder or below it, and {path} is "
                        "elsewhere."
                    )
                if _harms(target, inputs):
                    raise InputError(
                        f"{path} would replace an input, or be taken for data. Choose another name."
                    )
                if name in taken:
                    raise InputError(
                        f"{taken[name]} and {key} would both be written to {path}. Give each its "
                        "own file."
                    )
                taken[name] = key
                with suppress(OSError):  # the check below says what is wrong
                    path.parent.mkdir(parents=True, exist_ok=True)
                check_ending(path, _ENDINGS.get(key, (path.suffix.lower(),)))


def _checked_scheme(text: str) -> Any:
    """As a Java object."""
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
    return build(scheme)


def _harms(target: Path, needed: Sequence[Path]) -> bool:
    """Whether writing there would replace one of these files, or add data to such a folder."""
    return target in needed or bool(format_of(target) and target.parent in needed)


def _input_from(folder: Path, name: Any) -> Any:
    """A sample's name, or costs that are no file, stay as they are."""
    if not isinstance(name, str) or not os.path.exists(path := Path(name).expanduser()):
        return name
    with suppress(ValueError):  # on Windows, another drive has no relative path
        return Path(os.path.relpath(path.resolve(), folder)).as_posix()
    return path.resolve().as_posix()


def _output_from(folder: Path, name: str) -> str:
    """A study writes only below itself, so an output from elsewhere moves next to it."""
    path = Path(name).expanduser().resolve()
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, [], {})}
