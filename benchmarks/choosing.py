"""How good the model of choose is, beside LightGBM's defaults on the same folds.

    python benchmarks/choosing.py tables FILE[:CLASS] ...
    python benchmarks/choosing.py keel FOLDER ...
    python benchmarks/choosing.py text FILE[:CLASS]
    python benchmarks/choosing.py credit | noise

A KEEL folder holds the five partitions of one data set. Times are CPU seconds, of all threads.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.metrics import average_precision_score, balanced_accuracy_score

import wekabridge as wb


def loaded(name):
    path, _, target = name.partition(":")
    return wb.load(path, target=target or None)


def lightgbm(data, costs=None, **design):
    """It decides as the stack does, by least expected cost."""
    model = LGBMClassifier(verbose=-1, n_jobs=1)
    deciding = wb.ThresholdClassifier(model, costs=costs or "balanced")
    return wb.evaluate(deciding, data, costs=costs, **design)


def mean_over_folds(result, metric):
    rows = result.predictions
    positive = list(rows.classes).index(result.positive)
    answers = rows.predicted == positive
    if metric is average_precision_score:
        answers = rows.scores[:, positive]
    folds = (rows.folds == fold for fold in np.unique(rows.folds))
    return np.mean([metric(rows.actual[fold] == positive, answers[fold]) for fold in folds])


def beside_lightgbm(data, metric, **design):
    choice, peer = wb.choose(data, progress=False, **design), lightgbm(data, **design)
    assert (choice.estimate.predictions.rows == peer.predictions.rows).all()
    return {
        "choose": mean_over_folds(choice.estimate, metric),
        "LightGBM": mean_over_folds(peer, metric),
        "stack delivered": choice.winner == "Stack",
    }


def tables(*names):
    for name in names:
        yield Path(name).stem, beside_lightgbm(loaded(name), average_precision_score, folds=3)


def keel(*folders):
    for folder in folders:
        yield Path(folder).name, beside_lightgbm(wb.load(folder), balanced_accuracy_score)


def credit():
    for seed in range(1, 6):
        given = {"costs": {"bad": 5}, "seed": seed}
        choice, peer = wb.choose("credit-g", progress=False, **given), lightgbm("credit-g", **given)
        yield f"seed {seed}", {"choose": choice.value, "LightGBM": peer.total_cost}


def noise():
    for seed in range(1, 11):
        random = np.random.default_rng(seed)
        X, y = random.standard_normal((1000, 5)).round(4), random.random(1000) < 0.1
        choice = wb.choose(wb.Dataset.from_arrays(X, y), progress=False)
        yield f"seed {seed}", {"gain claimed": choice.beats_trivial}


def text(name):
    """LightGBM reads no text, so the peer is Weka's usual classifier for it."""
    data = loaded(name)
    wb.evaluate("ZeroR", "iris")  # so that neither side pays for starting Java
    sides = {
        "NaiveBayesMultinomial": lambda: wb.evaluate("NaiveBayesMultinomial", data, split=66),
        "choose": lambda: wb.choose(data, split=66, progress=False).estimate,
    }
    for side, work in sides.items():
        start = time.process_time()
        area = mean_over_folds(work(), average_precision_score)
        yield side, {"PRC area": area, "seconds": time.process_time() - start}


WORK = {work.__name__: work for work in (tables, keel, credit, noise, text)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", choices=WORK)
    parser.add_argument("inputs", nargs="*")
    arguments, rows = parser.parse_args(), []
    warnings.simplefilter("ignore")
    for title, row in WORK[arguments.work](*arguments.inputs):
        print(title, *(f"{key}: {value:.4g}" for key, value in row.items()), sep="  ", flush=True)
        rows.append(row)
    if arguments.work != "text":
        print("Mean", pd.DataFrame(rows).mean().round(4).to_string(), sep="\n")
