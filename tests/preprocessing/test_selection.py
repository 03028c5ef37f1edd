"""Attribute selection gives Weka's text and numbers, checks them, and replays."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings, strategies as st
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from support import (
    REFERENCE,
    lenient,
    needs_reference,
    public_data,
    weka_cross_validation,
    weka_object,
)
from wekabridge.jvm import Selector, is_a, scheme_names
from wekabridge.jvm._runtime import java
from wekabridge.preprocessing import _select

PACKAGE = "weka.attributeSelection."
BY_ENTROPY = ["InfoGainAttributeEval", "GainRatioAttributeEval", "SymmetricalUncertAttributeEval"]


def wekas_text(data, evaluator, *options):
    """What Weka's command line prints."""
    name, *own = java("weka.core.Utils").splitOptions(evaluator)
    words = java("java.lang.String")[:]([*options, *own])
    select = java(PACKAGE + "AttributeSelection").SelectAttributes
    return str(select(weka_object(name), words, data.to_instances().jobject))


def patients(rows=60, seed=0):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 3, rows)
    frame = pd.DataFrame(
        {
            "dose": (codes + random.normal(0, 0.5, rows)).round(1),
            "visits": random.poisson(1 + 2 * codes),
            "ward": np.array(list("wxyz"))[codes + random.integers(0, 2, rows)],
            "noise": random.normal(size=rows),
        }
    )
    return frame.assign(outcome=np.array(list("abc"))[codes])


@needs_reference
@lenient
@pytest.mark.parametrize(
    ("path", "least"), [("data/weka/glass.arff", 13), ("tables/real/cpu.arff", 9)]
)
def test_every_evaluator_and_search_is_stock_wekas(path, least):
    data, ran = wb.load(REFERENCE / path), set()
    for evaluator in scheme_names("evaluator"):
        for search in scheme_names("search"):
            folds = None if is_a(evaluator, PACKAGE + "AttributeTransformer") else 2
            try:
                expected = wekas_text(
                    data, evaluator, "-s", search, *(["-x", "2"] if folds else [])
                )
            except java("java.lang.Exception"):
                with pytest.raises(wb.InputError):
                    wb.select_attributes(data, evaluator, search)
                continue
            found = wb.select_attributes(data, evaluator, search, folds=folds)
            assert found.summary().endswith(expected.rstrip() + "\n"), (evaluator, search)
            assert found.ok, found.confirmation
            assert wb.replay(expected, data).ok, (evaluator, search)
            ran |= {evaluator, search}
    assert len(ran) >= least


def test_a_subset_with_its_merit_and_folds():
    found = wb.select_attributes("iris", folds=3)
    evaluator = weka_object(PACKAGE + "CfsSubsetEval")
    evaluator.buildEvaluator(wb.load("iris").to_instances().jobject)
    petals = java("java.util.BitSet")(5)
    petals.set(2)
    petals.set(3)
    assert found.selected == ["petallength", "petalwidth"]
    assert found.merit == evaluator.evaluateSubset(petals)
    assert found.ranking["petalwidth"] == 3
    assert wb.crosscheck(found).ok


@lenient
@settings(max_examples=40, phases=[Phase.generate])
@given(
    st.integers(0, 10**6),
    st.sampled_from([*BY_ENTROPY, *(f"{name} -M" for name in BY_ENTROPY), BY_ENTROPY[0] + " -B"]),
    st.booleans(),
)
def test_native_python_confirms_the_entropies(seed, evaluator, gaps):
    frame, random = patients(seed=seed), np.random.default_rng(seed)
    frame = frame.mask(random.random(frame.shape) < 0.15) if gaps else frame
    data = wb.Dataset.from_frame(frame)
    found = wb.select_attributes(data, evaluator, as_is=True)
    assert "Native Python confirmed 4 of 4" in found.confirmation


def test_the_averages_by_fold_are_those_of_each_folds_ranking():
    data = wb.load("iris")
    folds = [train for train, _ in wb.WekaKFold(3).split(data.X, data.y)]
    selector = wb.AttributeSelector("CorrelationAttributeEval")
    scores = [selector.fit(data.X.iloc[rows], data.y.iloc[rows]).scores_ for rows in folds]
    merits = pd.DataFrame(scores, columns=data.X.columns)
    ranks = merits.rank(axis=1, ascending=False)
    table = wb.select_attributes(data, "CorrelationAttributeEval", folds=3).by_fold
    expected = [merits.mean(), ranks.mean(), merits.std(ddof=0), ranks.std(ddof=0)]
    np.testing.assert_allclose(table.loc[data.X.columns].T, expected, atol=1e-9)


def test_a_search_may_select_nothing():
    assert wb.select_attributes("iris", "OneRAttributeEval", "Ranker -T 101").selected == []


def test_text_is_refused_with_a_cure_that_works():
    with pytest.raises(wb.InputError, match="'StringToWordVector -P word_'"):
        wb.select_attributes("mail")
    words = wb.apply_filters("mail", "StringToWordVector -P word_")
    assert wb.select_attributes(words, "InfoGainAttributeEval").ok


def test_the_explorers_text_by_fold_replays():
    evaluator, search = (
        PACKAGE + "WrapperSubsetEval -F 2 -B weka.classifiers.trees.J48",
        PACKAGE + "BestFirst",
    )
    text = wekas_text(wb.load("iris"), evaluator, "-s", search, "-x", "2")
    header = f"=== Run information ===\n\nEvaluator: {evaluator}\nSearch: {search}\n\n"
    replayed = wb.replay(header + text[text.index("=== Attribute selection 2") :], "iris")
    assert replayed.ok
    assert len(replayed.table) == 8


def test_principal_components_of_every_column_replay():
    text = wekas_text(replace(wb.load("iris"), target_index=None), PACKAGE + "PrincipalComponents")
    assert "class=Iris-setosa" in text
    assert wb.replay(text, "iris").ok


def test_the_checks_can_fail(monkeypatch, cli):
    monkeypatch.setattr(_select, "native_merits", lambda _, __, columns: [0.5] * len(columns))
    assert cli("select", "iris", "--evaluator", "InfoGainAttributeEval").code == 1
    other = wekas_text(wb.load("credit-g"), PACKAGE + "CfsSubsetEval", "-s", PACKAGE + "BestFirst")
    monkeypatch.setattr(Selector, "in_stock_weka", lambda *_: other)
    found = wb.select_attributes("iris")
    assert not found.ok
    assert not wb.crosscheck(found).ok


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"evaluator": "CfsSubsetEval", "search": "Ranker"}, "BestFirst"),
        ({"evaluator": "InfoGainAttributeEval", "search": "BestFirst"}, "Ranker"),
        ({"evaluator": "BestFirst"}, "is a search"),
        ({"evaluator": "InfoGain"}, "InfoGainAttributeEval"),
        ({"evaluator": "J48"}, "WrapperSubsetEval -B J48"),
        ({"evaluator": "PrincipalComponents", "folds": 3}, "leave out the folds"),
        ({"folds": 1}, "at least 2"),
        ({"seed": 2}, "folds"),
    ],
)
def test_what_cannot_work_is_refused(arguments, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.select_attributes("iris", **arguments)


def test_identifiers_are_left_out_unless_the_table_is_taken_as_it_is(cli):
    frame = patients()
    frame.insert(0, "id", [f"p{row}" for row in range(60)])
    frame.to_csv("in.csv", index=False)
    words = ["select", "in.csv", "--evaluator", "InfoGainAttributeEval", "--search", "Ranker -N 2"]
    found = cli(*words, "--json", "--out", "two.arff", "--report", "a.html").json
    assert list(wb.load("two.arff").X) == found["selected"]
    assert "id" not in found["ranking"]
    assert cli(*words, "--as-is", "--json").json["selected"][0] == "id"
    assert wb.replay(cli(*words).out, "in.csv").ok
    with pytest.raises(wb.InputError, match="AttributeSelection"):
        wb.evaluate("J48", "two.arff")


@pytest.mark.parametrize("evaluator", ["CfsSubsetEval", "InfoGainAttributeEval"])
def test_the_reduced_data_is_that_of_wekas_filter(evaluator):
    data = wb.load("credit-g", target="housing")
    found = wb.select_attributes(data, evaluator)
    line = f'AttributeSelection -E {evaluator} -S "{found.search}"'
    assert str(found.reduced().to_instances()) == str(wb.apply_filters(data, line).to_instances())


def test_a_pickle_keeps_the_result_without_the_rows():
    found = wb.select_attributes(patients(), "ReliefFAttributeEval", folds=2)
    loaded = pickle.loads(pickle.dumps(found))
    assert loaded.to_json() == found.to_json()
    with pytest.raises(wb.InputError, match="needs the data"):
        loaded.reduced()


def test_the_selector_selects_within_each_fold(credit):
    line = "weka.classifiers.meta.AttributeSelectedClassifier -W weka.classifiers.bayes.NaiveBayes"
    wekas = weka_cross_validation(line, credit, 3).pctCorrect() / 100
    inside = wb.FilteredClassifier("NaiveBayes", [wb.AttributeSelector()])
    piped = make_pipeline(wb.AttributeSelector(), wb.WekaClassifier("NaiveBayes"))
    assert wb.evaluate(inside, credit, 3).accuracy == pytest.approx(wekas, abs=1e-12)
    assert wb.evaluate(piped, credit, 3).accuracy == pytest.approx(wekas, abs=1e-12)


@needs_reference
def test_the_explorers_text_replays():
    text = (REFERENCE / "cases" / "weka" / "selection.txt").read_text()
    assert wb.replay(text, public_data("glass")).ok
    wrong = wb.replay(text.replace("0.511", "0.512"), public_data("glass")).table
    assert wrong.figure[~wrong.matches].tolist() == ["Merit of best subset found"]


@pytest.mark.parametrize(
    ("evaluator", "search"),
    [
        ("CfsSubsetEval -L", "BestFirst -D 0 -N 3"),
        ("CfsSubsetEval", "GreedyStepwise -R"),
        ("ReliefFAttributeEval -K 3", "Ranker -N 2"),
        ("WrapperSubsetEval -F 2 -B weka.classifiers.rules.OneR -- -B 3", "GreedyStepwise -B"),
    ],
)
def test_the_command_lines_text_replays_with_its_folds(evaluator, search):
    data = wb.Dataset.from_frame(patients())
    text = wekas_text(data, PACKAGE + evaluator, "-s", PACKAGE + search, "-x", "3", "-n", "7")
    replayed = wb.replay(text, data)
    assert replayed.ok
    assert set(replayed.table.test) == {"all rows", "cross-validation"}
    assert not wb.replay(text, wb.Dataset.from_frame(patients(seed=1))).ok


def test_a_pasted_command_and_the_relations_filters_are_followed(cli, tmp_path):
    data = wb.load("iris", target="sepallength")
    text = wekas_text(data, PACKAGE + "ReliefFAttributeEval -W -A 3")
    command = f"$ java {PACKAGE}ReliefFAttributeEval -i iris.arff -c 1 -W -A 3\n"
    assert not wb.replay(text, "iris").ok
    assert wb.replay(command + text, "iris").ok
    assert wb.replay(text, "iris", scheme="ReliefFAttributeEval -W -A 3").ok
    found = wb.select_attributes(wb.apply_filters("iris", "Discretize -B 3"), folds=2)
    (tmp_path / "result.txt").write_text(found.summary())
    assert cli("replay", "result.txt", "iris", "--report", "a.html").code == 0
