"""compare: plan the cells, reuse what a store has, and run the rest."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import InputError, WekaBridgeError, listed, warn
from wekabridge._files import PathLike
from wekabridge.data import Dataset, class_counts, content_digest, data_sources, display_name, load
from wekabridge.experiments._grid import runners
from wekabridge.experiments._grid.cells import Cell, CellResult, Subject, check
from wekabridge.experiments._grid.comparison import Comparison, Entry
from wekabridge.experiments._grid.progress import progress_bar
from wekabridge.experiments._grid.store import Store
from wekabridge.experiments._leaks import warn_of_leak
from wekabridge.experiments._learners import Learner, WekaLearner, as_learner, name_of, thread_count
from wekabridge.experiments._runs import positive_index
from wekabridge.jvm import build, check_folds, whole_number
from wekabridge.metrics import cost_matrix
from wekabridge.schemes import REMEDIES, Inapplicable, Problem, TrainingRows, remedy_recipe


def compare(
    data: Any,
    models: Any = None,
    *,
    base: Any = "J48",
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    costs: Any = None,
    positive: Any = None,
    store: PathLike | None = None,
    n_jobs: int | None = -1,
    processes: bool = False,
    timeout: float | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Comparison:
    """Cross-validate several models on the same folds, and cross-check every run.

    A cell (one data set, model and repeat) that fails is recorded with its cause, and the rest go
    on. Check ``ok`` on the result.

    Parameters
    ----------
    data : anything that :func:`load` takes, a folder, or a list or dict of those
    models : list or dict of models, optional
        As for :func:`evaluate`. By default the standard remedies over ``base``.
    base : str or Weka estimator, default="J48"
    folds, repeats, seed : int
        The repeats use the seeds ``seed``, ``seed + 1``, ..., as the Experimenter's runs do.
    costs, positive : optional
        As for :func:`evaluate`. The CostSensitive remedy reweights by ``costs``.
    store : path, optional
        A SQLite file that gains each finished cell. Cells that it has are not run again.
    n_jobs : int, default=-1
    processes : bool, default=False
        Run cells in worker processes, so that not even a crash stops the rest.
    timeout : float, optional
        Seconds that one cell may take. It implies worker processes.
    client : distributed.Client or address, optional
        Run the cells on a Dask cluster.
    progress : bool, optional
        Show a bar with the time left. By default only on a terminal.

    Examples
    --------
    >>> compare("credit-g").table.loc["CostSensitive", "recall"] > 0.5
    np.True_
    """
    seed, repeats = whole_number(seed, "seed"), whole_number(repeats, "repeats")
    if repeats < 1:
        raise InputError(f"repeats must be a whole number from 1 up, not {repeats!r}.")
    if timeout is not None and not timeout > 0:
        raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
    if getattr(models, "ndim", 0):
        raise InputError("Give X and y as one data set: Dataset.from_arrays(X, y).")
    if models is not None and base != "J48":
        raise InputError("A base is for the standard remedies, so it cannot go with other schemes.")
    datasets, threads = named_datasets(data), thread_count(n_jobs)
    named_models = None if models is None else _named_models(models)
    cells = []
    for name, dataset in datasets.items():
        try:
            subject = _subject(name, dataset, folds, costs, positive)
            learners = _learners(
                dataset, subject, named_models, base, costs, strict=len(datasets) == 1
            )
        except InputError as error:
            raise InputError(f"{name}: {error}") if len(datasets) > 1 else error from None
        cells += [
            Cell(subject, s, seed + r, each) for s, each in learners.items() for r in range(repeats)
        ]

    entries: dict[int, Entry] = {}
    positions = {id(cell): position for position, cell in enumerate(cells)}
    remarks: dict[str, None] = {}
    identities: dict[tuple[str, str], tuple[str, str]] = {}
    with ExitStack() as stack:
        kept = None if store is None else stack.enter_context(closing(Store(store, create=True)))

        def accept(cell: Cell, outcome: CellResult, *, is_new: bool) -> None:
            position = positions[id(cell)]
            if kept is not None:
                name = (cell.subject.name, cell.scheme)
                if name not in identities:
                    model = name_of(base if named_models is None else named_models[cell.scheme])
                    identities[name] = (model, cell.model_identity(datasets[cell.subject.name]))
                kept.record(cell, identities[name], position, outcome, is_new=is_new)
            entries[position] = Entry.of(
                cell.subject, cell.scheme, cell.seed, outcome, keep=cell.seed == seed
            )
            remarks.update(dict.fromkeys(outcome.run.remarks if outcome.run else ()))

        for cell, outcome in _stored(cells, datasets, kept):
            accept(cell, outcome, is_new=False)
        reused, missing = (
            len(entries),
            [c for position, c in enumerate(cells) if position not in entries],
        )
        if missing:
            work = runners.Work(missing, datasets, timeout, keyed=kept is not None)
            if client is not None:
                finished = runners.on_dask(work, _connected(client, stack))
            elif processes or timeout is not None:
                finished = runners.in_processes(work, threads)
            else:
                finished = runners.in_threads(work, threads)
            sizes = {name: dataset.values.size for name, dataset in datasets.items()}
            advance = stack.enter_context(
                progress_bar([sizes[c.subject.name] for c in missing], progress)
            )
            for cell, outcome in stack.enter_context(closing(finished)):
                accept(cell, outcome, is_new=True)
                advance(sizes[cell.subject.name])
    for remark in remarks:
        warn(remark)
    only = next(iter(datasets.values())) if len(datasets) == 1 else None
    result = Comparison([entries[position] for position in sorted(entries)], only, reused)
    if len(failures := result.failures):
        first = failures.iloc[0]
        warn(
            f"{len(failures)} of {len(cells)} cells failed, such as {first.scheme} on "
            f"{first.dataset}: {first.cause}"
        )
    if not result._agreement.ok:
        warn(result.confirmation)
    return result


def open_store(path: PathLike) -> Comparison:
    """The results in a store from :func:`compare`, without running anything or starting Java."""
    entries, seen = [], set()
    with closing(Store(path, create=False)) as store:
        for subject, scheme, seed, outcome in store.cells():
            entries.append(
                Entry.of(subject, scheme, seed, outcome, keep=(subject.name, scheme) not in seen)
            )
            seen.add((subject.name, scheme))
        for scheme, models in store.ambiguous_schemes().items():
            warn(f"In {path}, {scheme} stands for {listed(models)} on different data sets.")
    if not entries:
        raise InputError(f"The store {path} has no results yet.")
    return Comparison(entries, reused=sum(entry.status == "done" for entry in entries))


def named_datasets(data: Any, loader: Any = load) -> dict[str, Dataset]:
    if isinstance(data, Mapping):
        named = [(str(name), loader(source)) for name, source in data.items()]
    else:
        named = []
        for given in data if isinstance(data, list | tuple) else [data]:
            is_folder = isinstance(given, str | os.PathLike) and os.path.isdir(given)
            for source in data_sources(Path(given)) if is_folder else [given]:
                dataset = loader(source)
                named.append((display_name(source, dataset), dataset))
    if not named:
        raise InputError("There is no data to compare on.")
    return _distinctly_named(named)


def _named_models(models: Any) -> dict[str, Any]:
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    else:
        named = [
            (name_of(m), m) for m in (models if isinstance(models, list | tuple) else [models])
        ]
    if not named:
        raise InputError(
            "There is no model to compare. Leave models out for the standard remedies."
        )
    return _distinctly_named(named)


def _distinctly_named(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, item in pairs:
        numbered = (f"{name} ({number})" for number in range(2, len(pairs) + 2))
        named[name if name not in named else next(n for n in numbered if n not in named)] = item
    return named


def _subject(name: str, data: Dataset, folds: int, costs: Any, positive: Any) -> Subject:
    positive_index(data, positive, 1)
    check_folds(folds, len(data))
    warn_of_leak(data.relation)
    matrix = (
        None
        if costs is None
        else cost_matrix(costs, data.classes, TrainingRows(data).sizes).tolist()
    )
    index, counts = positive_index(data, positive, folds), class_counts(data).tolist()
    return Subject(
        name, data.relation, content_digest(data), data.classes, counts, index, matrix, int(folds)
    )


def _learners(
    data: Dataset,
    subject: Subject,
    models: dict[str, Any] | None,
    base: Any,
    costs: Any,
    *,
    strict: bool,
) -> dict[str, Learner]:
    learners: dict[str, Learner]
    if models is None:
        inner = as_learner(base, costs)
        if not isinstance(inner, WekaLearner):
            raise InputError("The remedies run inside Weka, so their base must be a Weka scheme.")
        if len(np.unique(data.weights)) > 1:
            warn(
                "SMOTE cannot use row weights, so Weka gives it a bootstrap that is drawn by them."
            )
        problem = Problem(inner.recipe, subject.positive, costs)
        learners = {name: WekaLearner(remedy_recipe(name, problem)) for name in REMEDIES}
    else:
        learners = {name: as_learner(model, costs) for name, model in models.items()}
    for learner in learners.values():
        if isinstance(learner, WekaLearner):
            _check_scheme(learner, data, strict=strict)
    return learners


def _check_scheme(learner: WekaLearner, data: Dataset, *, strict: bool) -> None:
    """A mistyped scheme stops everything now. One that only misfits some data sets fails there."""
    try:
        scheme = learner.recipe(TrainingRows(data))
    except InputError as error:
        if strict and not isinstance(error, Inapplicable):
            raise
        return
    build(scheme)


def _stored(
    cells: list[Cell], datasets: dict[str, Dataset], store: Store | None
) -> Iterator[tuple[Cell, CellResult]]:
    for cell in cells if store is not None else ():
        try:
            key = cell.key(datasets[cell.subject.name])
        except WekaBridgeError:
            continue  # running it will give the cause
        if store is not None and (run := store.find(key, cell.subject)):
            yield cell, CellResult("done", "", run, check(run, cell.subject.costs), key)


def _connected(client: Any, stack: ExitStack) -> Any:
    if not isinstance(client, str):
        return client
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask: install wekabridge with its [dask] extra."
        ) from None
    try:
        return stack.enter_context(Client(client, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {client}: {error}") from None
