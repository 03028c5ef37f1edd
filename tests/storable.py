"""One of each thing that users pickle, and a record of the values that it gives.

Run as a script, this file writes the fixtures of a format of pickles; see fixtures/README.md. It
uses only public names, so that it runs with any release.
"""

import contextlib
import gzip
import inspect
import io
import json
import pickle
import shutil
import sys
import tempfile
import warnings
from functools import cache
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.ensemble import IsolationForest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb

FIXTURES = Path(__file__).parent / "fixtures"
#: Members and columns whose wording may change.
SENTENCES = set(
    "advice cause confirmation explanation notes sampling status summary test_mode".split()
)
#: Methods that are called, with their defaults, for their value.
CALLED = set(
    "breakeven delong f_score get_n_splits intervals precision_recall_curve ranks reliability "
    "roc_curve significance summary to_frame wins".split()
)
#: What an attribute declares. Its other members lead to attributes again.
DECLARED = "name kind labels weight date_format children choices".split()
COSTS, ROW_COSTS = {"positive": 5}, {"positive": "age", "negative": 10}


@cache
def patients():
    """Neither the classes nor the labels of `smoker` are in sorted order."""
    labels = {"smoker": ["yes", "no"], "result": ["positive", "negative"]}
    frame = pd.read_csv(FIXTURES / "patients.csv")
    return frame.astype({name: pd.CategoricalDtype(order) for name, order in labels.items()})


def numbers():
    """What every estimator takes."""
    return patients().select_dtypes("number").fillna(0), patients().result


def member(result, name):
    value = getattr(result, name)
    return value() if inspect.ismethod(value) else value


def behaviour(estimator):
    """An estimator's parameters, what it has learned, and what it does to some rows."""
    X, y = numbers()
    learned = [name for name in dir(estimator) if name.endswith("_") and name[0] != "_"]
    seen = {}
    if type(estimator).__name__ in wb.__all__:
        seen["parameters"] = estimator.get_params(deep=False)
        seen |= {name: getattr(estimator, name) for name in learned if hasattr(estimator, name)}
    if hasattr(estimator, "n_features_in_"):
        methods = ("predict", "predict_proba", "decision_function", "transform")
        with contextlib.suppress(ValueError):  # a member that was trained on other columns
            seen |= {m: getattr(estimator, m)(X[:12]) for m in methods if hasattr(estimator, m)}
    if isinstance(estimator, wb.ClassBalancer):
        seen["sample_weight"] = estimator.sample_weight(y)[:12]
    elif hasattr(estimator, "fit_resample"):
        seen["fit_resample"] = estimator.fit_resample(X, y)[0].sum()
    return seen


def text_of(value):
    """Of a date, a sparse array or the like."""
    return str(value.toarray().tolist() if hasattr(value, "toarray") else value)


def record(value, name=None):
    """A value as JSON. All but lists and scalars are tagged with their kind."""
    if name in SENTENCES and not isinstance(value, pd.Series):
        return {"worded": type(value).__name__}
    if isinstance(value, np.ndarray | np.generic):
        return record(value.tolist())
    if isinstance(value, pd.DataFrame):
        kept = {key: column for key, column in value.items() if key not in SENTENCES}
        return {"DataFrame": {str(key): record(column) for key, column in kept.items()}}
    if isinstance(value, pd.Series | dict):
        return {type(value).__name__: {str(key): record(item) for key, item in value.items()}}
    if type(value) in (list, tuple):
        return [record(item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    if not type(value).__module__.startswith(("wekabridge", "sklearn")):
        return {"text": text_of(value)}
    if isinstance(value, BaseEstimator):
        return {"class": type(value).__name__, "behaviour": record(behaviour(value))}
    members = {}
    for key in DECLARED if type(value).__name__ == "Attribute" else dir(value):
        with contextlib.suppress(wb.InputError):  # such as ranks on one data set
            if not key.startswith("_") and (key in CALLED or not callable(getattr(value, key))):
                members[key] = record(member(value, key), key)
    return {"class": type(value).__name__, "members": members}


def plots_of(result):
    """The plot methods that work for it, each with the arguments that it needs."""
    from matplotlib.figure import Figure

    plots = {}
    for name in (name for name in dir(result) if name.startswith("plot_")):
        plot = getattr(result, name)
        by_data_set = "dataset" in inspect.signature(plot).parameters
        arguments = {"dataset": result.datasets[0]} if by_data_set else {}
        with contextlib.suppress(wb.InputError):
            axes = plot(Figure().subplots(), **arguments)
            if axes.has_data() or axes.texts:
                plots[name] = arguments
    return plots


def unfitted_estimators():
    public = (getattr(wb, name) for name in wb.__all__)
    for each in public:
        if inspect.isclass(each) and issubclass(each, BaseEstimator):
            yield each.__name__, each(k=2) if each is wb.InfoGainSelector else each()
    threshold, balanced = wb.ThresholdClassifier, wb.Remedy("CostSensitive", "NaiveBayes")
    yield "threshold, fixed", threshold("NaiveBayes", 0.3, positive="negative")
    yield "threshold, tuned", threshold(balanced, metric="f1", calibrate=True, cv=2)
    own = wb.metrics.make_metric(balanced_accuracy_score)
    yield "threshold by a function", threshold("NaiveBayes", metric=own, cv=2)
    yield "threshold by row costs", threshold("NaiveBayes", costs=ROW_COSTS)
    yield "threshold over scikit-learn", threshold(GaussianNB(), costs=COSTS)
    yield "remedy with costs", wb.Remedy("CostSensitive", "J48", costs=COSTS)
    yield "filters", wb.FilteredClassifier("J48", [wb.SMOTE(ratio=1), "Standardize"])
    yield "scaled weights", wb.WekaClassifier("J48", options={"M": 5}, scale_weights=True)
    yield "search", GridSearchCV(wb.WekaClassifier(), {"options__M": [2, 9]}, cv=wb.WekaKFold(2))


def estimators():
    X, y = numbers()
    for name, estimator in unfitted_estimators():
        yield f"{name}, unfitted", estimator
    for name, estimator in unfitted_estimators():
        if "n_estimators" in estimator.get_params(deep=False):
            estimator.set_params(n_estimators=2)
        if name == "PositiveOnlyClassifier":
            estimator.set_params(estimator=IsolationForest(n_estimators=3, random_state=0))
        if name == "WekaRegressor":
            estimator.fit(X, X.age * (y == "positive"))
        elif name == "WekaClusterer" or is_classifier(estimator) or hasattr(estimator, "transform"):
            estimator.fit(X, y)
        elif isinstance(estimator, wb.ClassBalancer):
            estimator.sample_weight(y)
        else:
            estimator.fit_resample(X, y)
        yield name, estimator
    yield "loaded model", wb.load_model(FIXTURES / "model-3-csv.wbm")
    yield "card", wb.ThresholdClassifier("NaiveBayes", costs=COSTS).fit(X, y).card
    yield "WekaKFold", wb.WekaKFold(3, 7)
    yield "ForwardInTime", wb.ForwardInTime(3)


def with_partitions(folder):
    header = "@relation k\n@attribute age real [0, 99]\n@attribute result {positive, negative}\n"
    header += "@inputs age\n@outputs result\n@data\n"
    rows = patients()[["age", "result"]].drop_duplicates()
    (folder := folder / "k").mkdir(exist_ok=True)
    for fold in range(5):
        is_tested = np.arange(len(rows)) % 5 == fold
        for part, chosen in (("tst", is_tested), ("tra", ~is_tested)):
            lines = rows[chosen].to_csv(header=False, index=False, lineterminator="\n")
            (folder / f"k-5-{fold + 1}{part}.dat").write_text(header + lines)
    return wb.load(folder)


def datasets(folder):
    numbered = patients()[:40].assign(id=range(40))[["id", *patients()]]
    numbered.to_csv(folder / "ids.csv", sep=";", decimal=",", na_rep="none", index=False)
    (folder / "all.arff").write_text(
        "% Of every kind.\n@relation all\n@attribute n numeric {2}\n@attribute s string\n"
        "@attribute d date yyyy-MM-dd\n@attribute bag relational\n@attribute x numeric\n@end bag\n"
        "@attribute c {z,a}\n@data\n1,'a b',2020-01-02,'1\\n2',z,{3}\n?,é,?,'3',a\n",
        encoding="utf-8",
    )
    (folder / "sparse.arff").write_text(
        "@relation s\n@attribute a numeric\n@attribute b numeric\n@attribute c {z,a}\n@data\n"
        "{0 2,2 a}\n{1 3}\n0,1,z\n"
    )
    yield "data", wb.Dataset.from_frame(patients()[:20])
    yield "data from arrays", wb.Dataset.from_arrays(np.eye(3), [True, False, True])
    yield "data from CSV", wb.load(FIXTURES / "patients.csv")
    yield "data with an identifier", wb.load(folder / "ids.csv", missing=["none"])
    yield (
        "data with a note",
        wb.load(patients()[["result", "age"]].set_axis(["churn", "age"], axis=1)),
    )
    yield "data of every kind", wb.load(folder / "all.arff")
    yield "sparse data", wb.load(folder / "sparse.arff")
    yield "data with partitions", with_partitions(folder)
    yield "attribute", wb.Dataset.from_frame(patients()).attributes[-1]


def results(folder):
    parts = [patients()[patients().index % 3 != part] for part in range(3)]
    data, three = wb.Dataset.from_frame(parts[0]), [wb.Dataset.from_frame(p) for p in parts]
    others = wb.Dataset.from_frame(patients()[::3])
    rows, few = np.arange(len(data)), patients()[:16]
    numeric = numbers()[0].assign(result=patients().result)
    vehicles = wb.Dataset.from_frame(wb.load("vehicles").to_frame().iloc[::15])
    two, tuned = ["J48", "NaiveBayes"], wb.ThresholdClassifier("NaiveBayes", metric="f1", cv=2)
    search = GridSearchCV(wb.WekaClassifier(), {"options__M": [2, 9]}, cv=wb.WekaKFold(2))

    def bayes(*arguments, **design):
        return wb.evaluate("NaiveBayes", data, *arguments, **design)

    def several():
        return wb.compare(dict(zip("abc", three, strict=True)), [*two, "ZeroR"], folds=2)

    yield "regression", wb.evaluate("LinearRegression", numbers()[0], 2)
    yield "k-fold", wb.evaluate("J48", data, 3)
    yield "repeats", bayes(2, repeats=2, positive="negative")
    yield "leave-one-out", wb.evaluate("NaiveBayes", few, "loo")
    yield "training set", bayes("training")
    yield "split", bayes(split=66, seed=2)
    yield "split in order", bayes(split=66, shuffle=False)
    yield "test set", bayes(test=others)
    yield "subgroups", bayes(2, by="smoker")
    yield "assessment", wb.assess(wb.WekaClassifier().fit(data.X, data.y), others)
    yield "groups", bayes(2, groups=rows // 4)
    yield "time", bayes(2, time=rows)
    yield "given folds", bayes(rows % 2)
    yield "splitter", bayes(ShuffleSplit(2, test_size=0.4))
    yield "partitions", wb.evaluate("NaiveBayes", with_partitions(folder))
    yield "costs", wb.evaluate(wb.FilteredClassifier("J48", [wb.SMOTE()]), data, 2, costs=COSTS)
    yield "row costs", bayes(2, costs=ROW_COSTS)
    yield "tuned threshold", wb.evaluate(tuned, data, 2)
    yield "tuned option", wb.evaluate(search, data, 2)
    yield "scikit-learn", wb.evaluate(GaussianNB(), numeric, 2)
    yield "several classes", wb.evaluate("J48", vehicles, 2)

    remedies = ["Baseline", "CostSensitive"]
    yield "remedies", wb.compare(data, remedies=remedies, base=two, folds=2, repeats=2, costs=COSTS)
    yield "comparison by row costs", wb.compare(data, two, folds=2, costs=ROW_COSTS)
    yield "comparison on a split", wb.compare(data, two, split=66, metrics=["mcc", "recall"])
    misses = wb.metrics.make_metric(lambda y, p: float(np.sum(y != p)), name="misses")
    yield "own metric", wb.compare(data, two, folds=2, metrics=[misses])
    yield "failed cell", wb.compare(data, ["J48", GaussianNB()], folds=2)
    yield "several data sets", several()
    yield "ranks", several().ranks()
    wide = pd.DataFrame({"data set": list("xyz"), "A": [0.7, 0.8, 0.9], "B": [0.6, 0.9, 0.5]})
    wide.to_csv(folder / "wide.csv", index=False)
    yield "losses from elsewhere", wb.read_results(folder / "wide.csv", lower_is_better=True)
    long = several().per_fold.rename(columns={"dataset": "data set", "seed": "run"})
    long[["data set", "scheme", "run", "fold", "roc_auc", "recall"]].to_csv(
        folder / "long.csv", index=False
    )
    yield "folds from elsewhere", wb.read_results(folder / "long.csv")
    for name in ("patients.csv", "study-1-csv.toml"):
        shutil.copy(FIXTURES / name, folder)
    yield "study", wb.run_study(folder / "study-1-csv.toml")
    yield "opened store", wb.open_store(folder / "study-1-csv.sqlite")

    swept = wb.sweep("J48", data, "smote", [100, 300], folds=2, costs=COSTS)
    swept.author = "a user's own attribute"
    yield "sweep", swept
    yield "threshold sweep", wb.sweep("NaiveBayes", data, "threshold", [0.2, 0.6], folds=2)
    yield "learning curve", wb.learning_curve("NaiveBayes", data, [50, 100], folds=2, costs=COSTS)
    yield "choice", wb.choose(numeric, base=["NaiveBayes"], folds=2)
    yield "choice by costs", wb.choose(numeric, costs=ROW_COSTS, base=["NaiveBayes"], folds=2)
    yield "explanation", wb.explain("J48", data)
    yield "reasons", wb.explain("J48", data, row=3)
    yield "explanation without data", wb.explain(wb.WekaClassifier().fit(data.X, data.y))
    yield "cross-check", wb.crosscheck(bayes(2, costs=COSTS))
    yield "cross-check with a rerun", wb.crosscheck(bayes(2), rerun=True)
    yield "selection", (found := wb.select_attributes(data, folds=2))
    yield "ranking", wb.select_attributes(data, "InfoGainAttributeEval")
    yield "cross-check of a selection", wb.crosscheck(found)
    yield "replay of a selection", wb.replay(found.summary(), data)
    yield "side by side", wb.side_by_side(data, 2)
    yield "replay", wb.replay(bayes(2).summary(), data)
    leaky = wb.evaluate("J48", wb.SMOTE().resample(data), 2, as_is=True).summary()
    yield "replay of a leak", wb.replay(leaky, data)
    kmeans = wb.WekaClusterer().fit(data.X)
    heading = "Scheme: SimpleKMeans\nTest mode: Classes to clusters\nClustering model (full)\n"
    yield "replay of a clustering", wb.replay(heading + kmeans.describe(), data)
    yield "profile", wb.profile(data)
    yield "scores", wb.metrics.Scores(bayes(2).predictions, COSTS)
    yield "predictions", bayes(2, costs=ROW_COSTS).predictions
    yield "ROC curve", bayes(2).roc_curve()
    yield "precision-recall curve", bayes(2).precision_recall_curve()
    yield "breakeven", bayes(2).breakeven()
    yield "DeLong's test", wb.statistics.delong_test(rows % 2, rows % 5, rows % 3)


def everything(folder):
    yield from datasets(folder)
    yield from estimators()
    yield from results(folder)


def write_fixtures(number, folder):
    stored, recorded = {}, {}
    for name, thing in everything(folder):
        fresh, through_joblib = pickle.dumps(thing), io.BytesIO()
        if name in ("data from CSV", "threshold, tuned", "k-fold", "remedies"):
            joblib.dump(thing, through_joblib)
        opened = pickle.loads(fresh)
        recorded[name] = {
            "value": record(opened),
            "report": hasattr(opened, "save_report"),
            "plots": plots_of(opened),
        }
        # Use fills its caches.
        record(thing), str(thing), plots_of(thing)
        stored[name] = {"fresh": fresh, "used": pickle.dumps(thing)}
        if through_joblib.tell():
            stored[name]["joblib"] = through_joblib.getvalue()
    table = pd.DataFrame({"text": ["a"], "label": pd.Categorical(["b"]), "number": [0.5]})
    content = pickle.dumps({"results": stored, "plain table": pickle.dumps(table)})
    for ending, written in (("pickle", content), ("json", json.dumps(recorded).encode())):
        (FIXTURES / f"results-{number}.{ending}.gz").write_bytes(gzip.compress(written, mtime=0))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        write_fixtures(int(sys.argv[1]), Path(temporary))
