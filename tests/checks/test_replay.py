import re

import pytest

import wekabridge as wb
from support import (
    REFERENCE,
    lenient,
    needs_reference,
    public_data,
    weka_command_line,
    weka_cross_validation,
    write,
)
from wekabridge.data._subsets import take_rows

EXPLORER = REFERENCE / "reference" / "explorer"


def explorer_text(scheme, data):
    """Weka's own values under the Explorer's header."""
    weka = weka_cross_validation(scheme, data)
    head = [
        f"Scheme:       {scheme}",
        f"Relation:     {data.relation}",
        f"Instances:    {len(data)}",
        f"Attributes:   {len(data.attributes)}",
    ]
    head += [f"              {attribute.name}" for attribute in data.attributes]
    head += ["Test mode:    10-fold cross-validation", "", "=== Stratified cross-validation ==="]
    return "\n".join(
        [
            "=== Run information ===",
            "",
            *head,
            weka.toSummaryString(False),
            weka.toClassDetailsString(),
            weka.toMatrixString(),
        ]
    )


@pytest.fixture(scope="module")
def printed(credit):
    return explorer_text("weka.classifiers.bayes.NaiveBayes", credit)


@needs_reference
@pytest.mark.parametrize(
    ("name", "data", "scheme", "values"),
    [
        ("breast-cancer-vote-spanish-windows", "breast-cancer", None, 38),
        ("credit-g-cost-split", "credit-g", None, 38),
        ("diabetes-adaboost", "diabetes", None, 38),
        ("glass-j48-weka-3.6-command-line", "glass", "J48", 214),
    ],
)
def test_reference_texts(name, data, scheme, values):
    replayed = wb.replay(EXPLORER / f"{name}.txt", public_data(data), scheme=scheme)
    assert (replayed.ok, len(replayed.table)) == (True, values)


@needs_reference
def test_the_reference_leak(cli):
    run = cli(
        "replay",
        EXPLORER / "unbalanced-smote-before-split.txt",
        REFERENCE / "data" / "weka" / "unbalanced.arff",
    )
    assert (run.code, "is 0.961 as it was run, and 0.637 with the filter inside" in run.out) == (
        0,
        True,
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text).replace("\n", "\r\n").encode("utf-16"),
        lambda text: (
            f"Hola, ¿qué tal? Total Cost is not shown.\n\n{text}\nThanks, 2 | a = b\n".encode(
                "cp1252"
            )
        ),
        lambda text: "".join(f"> {line}\n" for line in text.splitlines()),
        lambda text: re.sub(" +", " ", text),
    ],
)
def test_texts_as_people_save_them(saved, printed, credit, tmp_path):
    replayed = wb.replay(write(tmp_path, "r.txt", saved(printed)), credit)
    assert (replayed.ok, len(replayed.table)) == (True, 38)


def test_an_edited_figure_exits_1_and_is_named(printed, cli, tmp_path):
    assert "0.3813" in printed
    run = cli("replay", write(tmp_path, "r.txt", printed.replace("0.3813", "0.3814")), "credit-g")
    assert (
        run.code,
        "1 of 38 printed values are not reproduced: 'Kappa statistic'" in run.out,
    ) == (1, True)


def test_wrong_data_and_missing_facts_are_named(printed, credit):
    with pytest.raises(wb.InputError, match="text has 1000 rows and the data 999"):
        wb.replay(printed, take_rows(credit, slice(999)))
    with pytest.raises(wb.InputError, match="column 'years' where the data has 'age'"):
        wb.replay(printed.replace(" age\n", " years\n"), credit)
    with pytest.raises(wb.InputError, match="--scheme"):
        wb.replay(printed[printed.index("Correctly") :], credit)
    with pytest.raises(wb.InputError, match="none of Weka's values"):
        wb.replay("Dear all,\nsee attached.", credit)
    with pytest.raises(wb.InputError, match="several results"):
        wb.replay(printed * 2, credit)


@lenient
@pytest.mark.parametrize(
    ("filters", "leaks"),
    [
        (["Remove -R 1,3-4", "unsupervised.attribute.Discretize -B 4"], False),
        (["Remove -V -R 1-2,last", "Resample -B 1 -Z 50 -no-replacement"], True),
        (['AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 3"'], True),
        (['MultiFilter -F Standardize -F "SMOTE -P 50"'], True),
    ],
)
def test_filters_are_recovered_from_the_relation_name(filters, leaks, credit):
    prepared = credit
    for text in filters:
        prepared = wb.WekaSampler(text).resample(prepared)
    text = explorer_text("weka.classifiers.trees.J48", prepared)
    replayed = wb.replay(text, credit)
    assert (replayed.ok, replayed.without_leak is not None) == (True, leaks)
    assert wb.replay(text, prepared).ok


def test_filters_that_cannot_be_recovered_say_what_is_needed(printed, credit):
    with pytest.raises(wb.InputError, match="replay on the filtered file"):
        wb.replay(
            printed.replace("german_credit", "a-weka.filters.unsupervised.attribute.Remove-Q7"),
            credit,
        )


def test_command_line_output_with_costs_and_two_sections(credit, tmp_path):
    credit.save(arff := tmp_path / "a.arff")
    costs = write(tmp_path, "a.cost", "2 2\n0 1\n5 0\n")
    text = weka_command_line(
        "weka.classifiers.trees.J48",
        "-t",
        arff,
        "-m",
        costs,
        "-x",
        3,
        "-s",
        7,
        "-M",
        9,
        home=tmp_path,
    )
    replayed = wb.replay(text, credit, scheme="J48", folds=3, seed=7)
    assert (replayed.ok, set(replayed.table.test)) == (True, {"training data", "cross-validation"})


def test_our_own_summary_replays(credit):
    assert wb.replay(
        wb.evaluate("J48", credit, split=70, seed=3, costs={"bad": 2.5}).summary(), credit
    ).ok


def test_an_average_cost_alone_asks_for_the_matrix(credit):
    text = "Correctly Classified Instances 705 70.5 %\nAverage Cost 1.027\n"
    with pytest.raises(wb.InputError, match="Give it with --costs"):
        wb.replay(text, credit, scheme="J48")


@lenient
def test_the_fair_scheme_is_printed_and_can_be_run_as_it_stands(credit):
    text = explorer_text("weka.classifiers.trees.J48", wb.SMOTE(percentage=200).resample(credit))
    replayed = wb.replay(text, credit)
    (line,) = re.findall(r"^\S+FilteredClassifier .*", str(replayed), re.MULTILINE)
    assert wb.evaluate(line, credit).confusion.equals(replayed.without_leak.confusion)
