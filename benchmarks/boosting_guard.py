"""Count the boosted trees that the guard has grown again, on the first of Weka's ten folds.

python benchmarks/boosting_guard.py DATA [DATA ...] [--folds N]

DATA is a file, or a number of rows for a table of cards.
"""

import argparse

import wekabridge as wb
import workloads
from wekabridge.jvm._calls import run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import ints, to_instances


def count(data, folds):
    """The trees that were grown again, and those that were kept."""
    stock = java("weka.classifiers.meta.AdaBoostM1")()
    stock.setClassifier(java("weka.classifiers.trees.J48")())
    template = java("wekabridge.fast.Accelerators").accelerated(stock, True)
    rows, regrown, kept = to_instances(data), 0, 0
    for training, _ in list(wb.WekaKFold(10).split(data.X, data.y))[:folds]:
        model = run(java("Learning").fit(template, rows, ints(training)), 2)
        regrown += model.regrown
        kept += len(java("Members").of(model))
    return regrown, kept


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--folds", type=int, default=10)
    arguments = parser.parse_args()
    for name in arguments.data:
        data = workloads.cards(int(name)) if name.isdigit() else wb.load(name)
        print("{}: {} of {}".format(name, *count(data, arguments.folds)), flush=True)
