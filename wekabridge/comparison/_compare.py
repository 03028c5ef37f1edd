"""compare: plan the cells, reuse what a store has, and run the rest."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, listed, warn
from wekabridge._files import PathLike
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
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._entries import Entry
from wekabridge.comparison._framing import Framing, asked_metrics
from wekabridge.comparison._ledger import Ledger
from wekabridge.comparison._lineup import named_models, pairings
from wekabridge.comparison._plan import Planner, named_datasets
from wekabridge.comparison._runners import Finished, Work, finishing
from wekabridge.comparison._store import Store
from wekabridge.evaluation import Progress, thread_count
from wekabridge.splits import DesignRequest

if TYPE_CHECKING:
    from distributed import Client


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
    metrics: OneOrMore[MetricLike] | None = None,
    store: PathLike | None = None,
    n_jobs: int | None = -1,
    processes: bool = False,
    timeout: float | None = None,
    client: Client | str | None = None,
    progress: bool | None = None,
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
    _check_arguments(models, remedies, base, timeout)
    threads = thread_count(n_jobs)
    request = DesignRequest(folds, split, shuffle, test, groups, time)
    named = {} if models is None else named_models(models)
    paired = {} if named and remedies is None else pairings(remedies, base)
    if taken := named.keys() & paired.keys():
        raise InputError(f"{listed(taken)} names both a remedy and a model. Rename the model.")
    asked = asked_metrics(metrics)
    if costs is None and (costly := [m.name for m in asked if m.needs_costs]):
        raise InputError(f"The metric {costly[0]} needs costs.")
    planner = Planner(named, paired, request, seed, repeats, costs, positive, encoding, asked)
    plan = planner.plan(named_datasets(data, partial(request.load, partitioning=partitioning)))
    with ExitStack() as stack:
        kept = None if store is None else stack.enter_context(closing(Store(store, create=True)))
        ledger = Ledger(plan, kept)
        if kept is not None:
            ledger.reuse_from(kept)
        if ledger.missing:
            work = Work.of(ledger.missing, plan.designs, timeout, keyed=kept is not None)
            finished = finishing(work, threads, processes=processes, client=client)
            _collect(finished, work, ledger, Progress(list(work.tasks.values()), threads, progress))
    return ledger.comparison()


def _check_arguments(models: Any, remedies: Any, base: Any, timeout: float | None) -> None:
    if timeout is not None and not timeout > 0:
        raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
    if getattr(models, "ndim", 0):
        raise InputError("Give X and y as one data set: Dataset.from_arrays(X, y).")
    if models is not None and remedies is None and base != "J48":
        raise InputError("A base is for the standard remedies, so it cannot go with other schemes.")


class Interrupted(KeyboardInterrupt):
    def __init__(self, finished: Comparison) -> None:
        super().__init__(f"These cells had finished:\n{finished.table}")
        self.finished = finished


def _collect(finished: Finished, work: Work, ledger: Ledger, progress: Progress) -> None:
    try:
        with progress, closing(finished):
            for cell, result in finished:
                progress.finish(work.tasks[id(cell)], ledger.accept(cell, result).row)
    except KeyboardInterrupt:
        if ledger.is_empty:
            raise
        raise Interrupted(ledger.comparison()) from None


def open_store(path: PathLike, *, metrics: OneOrMore[MetricLike] | None = None) -> Comparison:
    """The results in a store from :func:`compare`, without running anything or starting Java.

    Parameters
    ----------
    path : path
        The store.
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
    entries, seen = [], set()
    with closing(Store(path, create=False)) as store:
        framing = Framing(tuple(asked_metrics(metrics)), store.roles())
        for subject, scheme, seed, result in store.cells():
            is_first = (subject.name, scheme) not in seen
            entries.append(
                Entry.of(subject, scheme, seed, result, None, framing.own_metrics, keep=is_first)
            )
            seen.add((subject.name, scheme))
        for scheme, models in store.ambiguous_schemes().items():
            warn(f"In {path}, {scheme} stands for {listed(models)} on different data sets.")
    if not entries:
        raise InputError(f"The store {path} has no results to show.")
    return Comparison(entries, None, sum(entry.status == "done" for entry in entries), framing)
