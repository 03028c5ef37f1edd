"""compare: make a task of each data set, reuse the cells that a store has, and run the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, WekaBridgeError, WekaBridgeWarning, listed, warn
from wekabridge._files import PathLike
from wekabridge._imports import BackgroundImport
from wekabridge._types import (
    ColumnLike,
    CostsLike,
    DataLike,
    FoldsLike,
    Label,
    MetricLike,
    ModelLike,
    OneOrMore,
    SamplerLike,
)
from wekabridge.comparison._cells import Cell, CellResult
from wekabridge.comparison._collector import Collector
from wekabridge.comparison._keys import model_identity, run_key
from wekabridge.comparison._names import (
    Pairing,
    baselines_of,
    distinctly_named,
    named_schemes,
    roles_of,
)
from wekabridge.comparison._results import Key, Results, asked_metrics
from wekabridge.comparison._runners import Work, run_cells
from wekabridge.comparison._store import Labels, Store
from wekabridge.data import Dataset, Unsettled, content_digest
from wekabridge.evaluation import (
    Learner,
    Progress,
    Task,
    WekaLearner,
    learner_for,
    name_of,
    only_regresses,
    row_of,
    thread_count,
)
from wekabridge.io import data_sources, display_name, holds_data_sets
from wekabridge.jvm import build
from wekabridge.metrics import check_fits_class
from wekabridge.schemes import Inapplicable, effort_of
from wekabridge.splits import DesignRequest

if TYPE_CHECKING:
    from distributed import Client

    from wekabridge.comparison._comparison import Comparison


def compare(
    data: OneOrMore[DataLike],
    models: OneOrMore[ModelLike] | None = None,
    *,
    remedies: OneOrMore[SamplerLike] | None = None,
    base: OneOrMore[ModelLike] = "J48",
    folds: FoldsLike | None = None,
    repeats: int = 1,
    seed: int = 1,
    split: float | None = None,
    shuffle: bool = True,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    partitioning: str | None = None,
    encoding: str = "auto",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    metric: MetricLike | None = None,
    baseline: str | None = None,
    metrics: OneOrMore[MetricLike] | None = None,
    store: PathLike | None = None,
    n_jobs: int | None = -1,
    processes: bool = False,
    timeout: float | None = None,
    client: Client | str | None = None,
    progress: bool | None = None,
    as_is: bool = False,
) -> Comparison:
    """Test several models on the same splits, and check the scoring of every run.

    A cell (one data set, model and repeat) that fails is recorded with its cause, and the rest go
    on. Check ``ok`` on the result. After Ctrl-C, the KeyboardInterrupt holds the cells that did
    finish, as a Comparison in its attribute ``finished``.

    Parameters
    ----------
    data : anything that :func:`load` takes, a folder, or a list or dict of those
        The data sets to train and test on.
    models : list or dict of models, optional
        The models, each as for :func:`evaluate`. Without any, the six standard remedies run over
        ``base``.
    remedies : "all", or a list or dict of names and samplers, optional
        The remedies to run, such as ``["Baseline", "RUSBoost"]``. A sampler, be it ours,
        imbalanced-learn's or a function from ``X, y`` to ``X, y``, runs inside the folds.
    base : str or Weka estimator, or a list or dict of those, default="J48"
        The classifier under the remedies. Each remedy is tested against its own base.
    folds : int, str, splitter, pairs or array-like, optional
        The number of folds, or the folds themselves, as for :func:`evaluate`.
    repeats : int, default=1
        How often to run the design.
    seed : int, default=1
        The repeats use the seeds ``seed``, ``seed + 1`` and so on, as the Experimenter's runs do.
    split : float, optional
        In place of folds: the percentage of the rows to train on.
    shuffle : bool, default=True
        If false, ``split`` trains on the first rows and tests on the last.
    test : Dataset or path, optional
        In place of folds: rows to test on.
    groups : str or array-like, optional
        Each row's group, or the column that holds it. A group is never divided.
    time : str or array-like, optional
        Each row's time, or the column that holds it. Models train on the past only.
    partitioning : str, optional
        Which of KEEL's partitionings to use, as for :func:`load`.
    encoding : {"auto", "declared", "one-hot"}, default="auto"
        As for :func:`evaluate`. With "one-hot", all models get the same 0/1 columns.
    costs : dict, str or matrix, optional
        The cost of each error, as for :func:`evaluate`. The CostSensitive remedy reweights by it.
    positive : label, optional
        The class that the metrics are for, as for :func:`evaluate`.
    metric : str or callable, optional
        What the finding, the tests and the ranks go by. By default it is the first of ``metrics``,
        or the total cost if there are costs, or else the ROC area. For a numeric class it is the
        RMSE, or with several data sets the RRSE.
    baseline : str, optional
        The scheme to test against. By default it is each remedy's own base, or else the first
        scheme.
    metrics : list or dict of names and functions, optional
        More metrics for ``table``. For a function, see :func:`wekabridge.metrics.make_metric`.
    store : path, optional
        A SQLite file that gains each finished cell. Cells that it has are not run again.
    n_jobs : int, default=-1
        How many folds to train at once. The results do not depend on it.
    processes : bool, default=False
        Run cells in worker processes, so that not even a crash stops the rest.
    timeout : float, optional
        Seconds that one cell may take. It implies worker processes.
    client : distributed.Client or address, optional
        Run the cells on a Dask cluster.
    progress : bool, optional
        Show each finished cell, and a bar with the time left. By default a terminal gets those,
        and any other stream gets a line twice a minute.
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

    Returns
    -------
    Comparison
        The results by data set and scheme, with their tests of significance.

    Examples
    --------
    >>> result = compare("credit-g", remedies=["Baseline", "CostSensitive"], folds=2)
    >>> result.table.recall.idxmax()
    'CostSensitive'
    """
    # All that can be checked is checked before any training.
    if timeout is not None and not timeout > 0:
        raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
    threads, asked = thread_count(n_jobs), asked_metrics(metric, metrics)
    if costs is None and (costly := [each.name for each in asked if each.needs_costs]):
        raise InputError(f"The metric {costly[0]} needs costs (--costs, or costs= in Python).")
    schemes = named_schemes(models, remedies, base)
    baselines_of(list(schemes), roles_of(schemes), baseline)
    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    datasets = named_datasets(data, partial(request.load, partitioning=partitioning, as_is=as_is))
    tasks, cells, causes = {}, [], []
    regresses = any(only_regresses(m) for m in schemes.values() if not isinstance(m, Pairing))
    for name, dataset in datasets.items():
        try:
            tasks[name] = Task.of(
                dataset, request, costs, positive, encoding, as_is=as_is, for_regressor=regresses
            )
            for each in asked:
                check_fits_class(each, is_numeric=tasks[name].is_numeric)
            cells += _cells(name, tasks[name], schemes, is_only_data=len(datasets) == 1)
        except InputError as error:
            if len(datasets) == 1:
                raise
            if not isinstance(error, Unsettled):
                raise InputError(f"{name}: {error}") from None
            causes += [f"{name}: {cause}" for cause in error.causes]
    if len({task.is_numeric for task in tasks.values()}) > 1:
        numeric = listed(name for name, task in tasks.items() if task.is_numeric)
        raise InputError(f"Only {numeric} has a numeric class. Compare such data sets apart.")
    if causes:  # a flag holds for all the data sets, and so cannot cure one
        hint = "Compare such a data set by itself, or for Weka's numbers, add this (as_is=True):"
        raise Unsettled(causes, ["--as-is"], hint)

    with ExitStack() as stack:
        kept = None if store is None else stack.enter_context(closing(Store(store, create=True)))
        grid = _Grid(cells, tasks, schemes, kept, Collector(asked), baseline)
        if missing := [cell for cell in cells if not grid.reuse(cell)]:
            work = Work.of(missing, tasks, timeout, keyed=kept is not None)
            finished = run_cells(work, threads, processes=processes, client=client)
            bar = Progress(list(work.progress.values()), threads, progress)
            try:
                with BackgroundImport("pandas", "scipy.special") as later, bar, closing(finished):
                    for cell, result in finished:
                        bar.finish(work.progress[cell], _line(grid.add(cell, result)))
                        later.start()
            except KeyboardInterrupt:
                if grid.collector:
                    raise Interrupted(grid.comparison()) from None
                raise
    return grid.comparison()


class Interrupted(KeyboardInterrupt):
    def __init__(self, finished: Comparison) -> None:
        super().__init__(f"These cells had finished:\n{finished.table}")
        self.finished = finished


def open_store(
    path: PathLike,
    *,
    metric: MetricLike | None = None,
    baseline: str | None = None,
    metrics: OneOrMore[MetricLike] | None = None,
) -> Comparison:
    """The results in a store from :func:`compare`, without running anything or starting Java.

    Parameters
    ----------
    path : path
        The store.
    metric : str or callable, optional
        What the finding, the tests and the ranks go by, as for :func:`compare`.
    baseline : str, optional
        The scheme to test against, as for :func:`compare`.
    metrics : list or dict of names and functions, optional
        More metrics, as for :func:`compare`. They are computed from the stored predictions.

    Returns
    -------
    Comparison
        Every cell that the store shows.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = compare("iris", ["J48"], store=f"{folder}/results.sqlite")
    ...     open_store(f"{folder}/results.sqlite").schemes
    ['J48']
    """
    collector = Collector(asked_metrics(metric, metrics))
    models: dict[str, dict[str, None]] = defaultdict(dict)
    with closing(Store(path, create=False)) as store:
        for result, labels in store.cells():
            collector.add(result, labels)
            models[result.scheme][labels.model] = None
    if not collector:
        raise InputError(f"The store {path} has no results to show.")
    for scheme, meant in models.items():
        if len(meant) > 1:
            warn(f"In {path}, {scheme} stands for {listed(meant)} on different data sets.")
    results = collector.results().by(baseline=baseline)
    return _comparison(replace(results, reused=sum(c.status == "done" for c in results.cells)))


def _comparison(results: Results) -> Comparison:
    from wekabridge.comparison._comparison import Comparison  # late, since it loads pandas

    return Comparison(results)


def named_datasets(data: Any, loader: Callable[[Any], Dataset]) -> dict[str, Dataset]:
    if isinstance(data, Mapping):
        named = [(str(name), loader(source)) for name, source in data.items()]
    else:
        named = []
        for given in data if isinstance(data, list | tuple) else [data]:
            for source in data_sources(given) if holds_data_sets(given) else [given]:
                dataset = loader(source)
                named.append((display_name(source, dataset), dataset))
    if not named:
        raise InputError("There is no data to compare on.")
    return distinctly_named(named)


def _cells(
    dataset: str, task: Task, schemes: Mapping[str, Any], *, is_only_data: bool
) -> list[Cell]:
    cells = []
    for name, model in schemes.items():
        learner = model.learner(task) if isinstance(model, Pairing) else learner_for(task, model)
        effort = _checked_effort(learner, task, is_only_data=is_only_data)
        size = task.design.size
        cells += [Cell(dataset, name, seed, size, learner, effort) for seed in task.design.seeds]
    return cells


def _checked_effort(learner: Learner, task: Task, *, is_only_data: bool) -> float:
    """A mistyped scheme stops everything now. One that only misfits some data sets fails there."""
    if not isinstance(learner, WekaLearner):
        return 1
    try:
        scheme = learner.recipe(task.training_rows())
    except InputError as error:
        if is_only_data and not isinstance(error, Inapplicable):
            raise
        return 1
    build(scheme)
    return effort_of(scheme)


def _line(result: CellResult) -> str:
    if result.status != "done":
        return f"{result.status}: {result.cause}"
    return row_of({name: values[0] for name, values in result.values.items()})


class _Grid:
    """The cells of one call. Each result goes to the store, if there is one, and is collected."""

    def __init__(
        self,
        cells: Sequence[Cell],
        tasks: Mapping[str, Task],
        schemes: Mapping[str, Any],
        store: Store | None,
        collector: Collector,
        baseline: str | None,
    ) -> None:
        self.collector, self._tasks, self._store, self._baseline = collector, tasks, store, baseline
        self._warned: dict[tuple[str, type[Warning]], None] = {}
        self._reused = 0
        self._labels: dict[Cell, Labels] = {}
        identities: dict[Key, str] = {}
        roles = roles_of(schemes)
        for position, cell in enumerate(cells):
            task, model, key = (
                tasks[cell.dataset],
                schemes[cell.scheme],
                (cell.dataset, cell.scheme),
            )
            if key not in identities:
                identities[key] = "" if store is None else model_identity(cell.learner, task)
            self._labels[cell] = Labels(
                position,
                task.summary,
                content_digest(task.data),
                name_of(model.base if isinstance(model, Pairing) else model),
                identities[key],
                roles.get(cell.scheme),
            )

    def reuse(self, cell: Cell) -> bool:
        """Take the cell from the store, if it is there."""
        if self._store is None:
            return False
        task = self._tasks[cell.dataset]
        try:
            key = run_key(cell.learner, task, task.design.splits(cell.seed))
        except WekaBridgeError:
            return False  # running it will give the cause
        if (run := self._store.find(key, task.summary, cell.seed)) is None:
            return False
        self.add(cell, cell.result("done", run=run.checked(), key=key), is_new=False)
        self._reused += 1
        return True

    def add(self, cell: Cell, result: CellResult, *, is_new: bool = True) -> CellResult:
        if self._store is not None:
            self._store.add(result, self._labels[cell], is_new=is_new)
        notes = [(note, WekaBridgeWarning) for note in (result.run.notes if result.run else ())]
        self._warned |= dict.fromkeys([*notes, *result.warned])
        task = self._tasks[cell.dataset]
        task = replace(task, design=replace(task.design, seeds=(cell.seed,)))
        return self.collector.add(result, self._labels[cell], task, cell.learner)

    def comparison(self) -> Comparison:
        """The result so far, with a warning of whatever went wrong in it."""
        for message, category in self._warned:
            warn(message, category)
        results = replace(self.collector.results(), baseline=self._baseline, reused=self._reused)
        if failed := [cell for cell in results.cells if cell.status == "failed"]:
            warn(
                f"{len(failed)} of {len(results.cells)} cells failed, such as {failed[0].scheme} "
                f"on {failed[0].dataset}: {failed[0].cause}"
            )
        if not results.agreement.ok:
            warn(str(results.agreement))
        return _comparison(results)
