"""The -R of J48 and PART, which the bundled Weka broke, against Weka 3.8.6."""

import json
import pickle
import shutil
import subprocess

import numpy as np
import pytest

import wekabridge as wb
from support import in_child, outside_jar, weka_command_line, write
from wekabridge.jvm._runtime import java

J48, PART = "weka.classifiers.trees.J48", "weka.classifiers.rules.PART"
META = "weka.classifiers.meta."
SCHEMES = [
    f"{J48} -R",
    f"{J48} -B -R",
    f"{J48} -R -N 5 -Q 7 -M 4 -A",
    f"{PART} -R",
    f"{PART} -B -R -N 4 -Q 3",
    f"{META}AdaBoostM1 -I 3 -W {J48} -- -R",
    f"{META}Bagging -I 3 -W {PART} -- -R",
    f'{META}Vote -B "{J48} -R" -B "{PART} -R" -B {J48}',
    f"{META}FilteredClassifier -F weka.filters.supervised.attribute.Discretize -W {J48} -- -R",
    f'{META}CVParameterSelection -P "N 2 3 2" -X 2 -W {J48} -- -R',
]
#: Prints a line for each scheme, with the scores of its cross-validation.
SCORES = """
import java.util.Arrays;
import weka.classifiers.*;
import weka.classifiers.evaluation.NominalPrediction;
import weka.core.*;

public class Scores {
  public static void main(String[] words) throws Exception {
    Instances data = new Instances(new java.io.FileReader(words[0]));
    data.setClassIndex(data.numAttributes() - 1);
    for (String line : java.nio.file.Files.readAllLines(java.nio.file.Path.of(words[1]))) {
      String[] scheme = Utils.splitOptions(line);
      Evaluation test = new Evaluation(data);
      test.crossValidateModel(
          AbstractClassifier.forName(scheme[0], Arrays.copyOfRange(scheme, 1, scheme.length)),
          data, 3, new java.util.Random(1));
      System.out.println(Arrays.deepToString(
          test.predictions().stream().map(p -> ((NominalPrediction) p).distribution()).toArray()));
    }
  }
}
"""


@pytest.fixture(scope="module")
def old_weka():
    return [outside_jar("weka-stable:3.8.6"), outside_jar("bounce:0.18")]


@pytest.fixture(scope="module")
def old_scores(old_weka, credit, tmp_path_factory):
    if not shutil.which("javac"):
        pytest.skip("needs javac")
    folder = tmp_path_factory.mktemp("old")
    credit.save(data := folder / "credit.arff")
    source = write(folder, "Scores.java", SCORES)
    subprocess.run(["javac", "--release", "11", "-cp", old_weka[0], source], check=True)
    lines = write(folder, "schemes.txt", "\n".join(SCHEMES))
    printed = weka_command_line("Scores", data, lines, class_path=[*old_weka, folder], home=folder)
    return dict(zip(SCHEMES, map(json.loads, printed.splitlines()[-len(SCHEMES) :]), strict=True))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_parallel_folds_give_the_scores_of_weka_3_8_6(scheme, old_scores, credit):
    result = wb.evaluate(scheme, credit, folds=3, n_jobs=2)
    np.testing.assert_array_equal(result.predictions.scores, old_scores[scheme])


@pytest.mark.parametrize("scheme", [J48, PART])
def test_weka_3_8_6_replays_and_opens_our_model(scheme, old_weka, credit, cli, tmp_path):
    def old(*words):
        return weka_command_line(scheme, *words, class_path=old_weka, home=tmp_path)

    credit.save(data := tmp_path / "credit.arff")
    text = old("-t", data, "-R", "-x", "3")
    assert cli("train", data, "--scheme", f"{scheme} -R", "--out", "ours.model").code == 0
    matrix = old("-l", tmp_path / "ours.model", "-T", data).split("Confusion Matrix ===")[1]
    assert matrix.strip() in text.partition("=== Stratified")[0]
    header = f"Scheme: {scheme} -R\nRelation: credit\nTest mode: 3-fold cross-validation\n"
    run = write(tmp_path, "run.txt", header + text[text.index("=== Stratified") :])
    assert cli("replay", run, data).code == 0


def test_a_model_is_saved_and_pickled(credit, tmp_path):
    model = wb.WekaClassifier("J48 -R").fit(credit.X, credit.y)
    model.save(tmp_path / "a.wbm")
    for copy in (wb.load_model(tmp_path / "a.wbm"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy.predict_proba(credit.X), model.predict_proba(credit.X))


@pytest.mark.parametrize(
    "words",
    [
        ["crosscheck", "iris", "--scheme", "J48 -R"],
        ["evaluate", "iris", "--scheme", "PART -R", "--stock"],
        ["compare", "iris", "--scheme", "J48 -R", "--scheme", "PART -R", "--processes"],
    ],
)
def test_commands_run_it(words, cli, monkeypatch):
    monkeypatch.setenv("WEKABRIDGE_STOCK", "0")
    assert cli(*words, "--folds", 2).code == 0


@pytest.mark.parametrize("has_grown_a_tree", [False, True])
def test_a_jvm_of_the_users_gives_the_same_or_the_cause(has_grown_a_tree, credit, tmp_path):
    code = f"""
        import jpype, weka.core.jvm as jvm
        jvm.start(logging_level=40)
        if {has_grown_a_tree}:
            jpype.JClass("weka.classifiers.trees.j48.C45ModelSelection")
        try:
            print(wb.evaluate("J48 -R", "credit-g", folds=2).kappa)
        except wb.InputError as error:
            print(error)
    """
    java_home = java("java.lang.System").getProperty("java.home")
    printed = in_child(code, JAVA_HOME=java_home, WEKA_HOME=str(tmp_path)).stdout
    if has_grown_a_tree:
        assert "let it start Java" in printed
    else:
        assert float(printed) == wb.evaluate("J48 -R", credit, folds=2).kappa
