"""LibSVM and rotationForest, installed as Weka's package manager lays them out."""

import json
import os
import shutil

import pytest

from support import ROOT, in_child, outside_jar


def installed(home, *, with_library=True):
    for name, version in (("LibSVM", "1.0.10"), ("rotationForest", "1.0.3")):
        (folder := home / "packages" / name / "lib").mkdir(parents=True)
        shutil.copy(outside_jar(f"{name}:{version}"), folder.parent)
        (folder.parent / "Description.props").write_text(
            f"PackageName={name}\nVersion={version}\nDepends=weka (>=3.8.0)\n"
        )
    if with_library:
        shutil.copy(outside_jar("libsvm:3.25"), home / "packages" / "LibSVM" / "lib")
    return {"WEKABRIDGE_PACKAGES": str(home)}


def as_jars(_, *, with_library=True):
    names = ["LibSVM:1.0.10", "rotationForest:1.0.3", *(["libsvm:3.25"] if with_library else [])]
    return {"WEKABRIDGE_JARS": os.pathsep.join(str(outside_jar(name)) for name in names)}


either_way = pytest.mark.parametrize("settings", [installed, as_jars])


def test_threads_give_the_scores_of_weka_alone(tmp_path):
    code = f"""
        import sys; sys.path.append({str(ROOT / "tests")!r})
        from concurrent.futures import ThreadPoolExecutor
        from numpy.testing import assert_array_equal
        from support import blobs, java, weka_cross_validation, weka_scores

        data = wb.load("iris")
        svm = "weka.classifiers.functions.LibSVM -Z -B"
        forest = "weka.classifiers.meta.RotationForest -I 2"
        for line in (svm, f'weka.classifiers.meta.Vote -B "{{svm}}" -B "{{forest}}"', forest):
            wekas = weka_scores(weka_cross_validation(line, data))
            for _ in range(3):
                assert_array_equal(wb.evaluate(line, data, n_jobs=4).predictions.scores, wekas)
            assert java("Packages").mayRunInParallel(line) == (line == forest)

        X, y = blobs((150, 100))
        fit = lambda _: wb.WekaClassifier(svm).fit(X, y).predict_proba(X)
        alone = fit(0)
        for scores in ThreadPoolExecutor(4).map(fit, range(8)):
            assert_array_equal(scores, alone)
    """
    in_child(code, **installed(tmp_path))


@either_way
def test_models_are_saved_and_loaded(settings, tmp_path):
    code = """
        import pickle
        from numpy.testing import assert_array_equal

        data = wb.load("iris")
        for line in ("LibSVM -Z -B", "RotationForest -I 2", "Bagging -I 2 -W LibSVM"):
            model = wb.WekaClassifier(line).fit(data.X, data.y)
            copies = [pickle.loads(pickle.dumps(model))]
            for name in ("a.wbm", "a.model"):
                model.save(name)
                copies.append(wb.load_model(name))
            for copy in copies:
                assert_array_equal(copy.predict_proba(data.X), model.predict_proba(data.X))
    """
    child = in_child(code, cwd=tmp_path, **settings(tmp_path))
    assert child.stdout + child.stderr == ""


def test_prints_go_to_the_logger_and_leave_json_whole(tmp_path):
    code = """
        import logging
        from wekabridge.cli import main

        logging.getLogger("wekabridge.weka").addHandler(logging.FileHandler("weka.log"))
        logging.getLogger("wekabridge.weka").setLevel(logging.INFO)
        main(["evaluate", "iris", "--scheme", "LibSVM -output-debug-info", "--json"])
    """
    assert json.loads(in_child(code, cwd=tmp_path, **installed(tmp_path)).stdout)
    log = (tmp_path / "weka.log").read_text()
    assert "Zero Weights" in log  # while it reads its options
    assert "optimization finished" in log  # while it trains


@either_way
def test_a_missing_library_is_named_and_harms_no_other_scheme(settings, tmp_path):
    code = """
        for line in ("LibSVM", "Bagging -W LibSVM", "RotationForrest"):
            try:
                wb.evaluate(line, "iris")
            except wb.InputError as error:
                print(error)
    """
    child = in_child(code, **settings(tmp_path, with_library=False))
    alone, nested, misspelt = child.stdout.splitlines()
    assert "needs the class libsvm.svm" in alone
    assert "needs the class libsvm.svm" in nested
    assert "RotationForest" in misspelt


def test_a_line_pasted_from_another_machine_runs_and_writes_nothing(tmp_path):
    code = r"""
        plain = wb.evaluate("LibSVM", "iris", folds=2).kappa
        for place in (r'"Q:\\Program Files\\Weka-3-8-6"', "/no/such/weka", "asked.txt"):
            assert wb.evaluate(f"LibSVM -model {place} -seed 1", "iris", folds=2).kappa == plain
    """
    child = in_child(code, cwd=tmp_path, **as_jars(tmp_path))
    assert child.stderr.count("-model is left out") == 2
    assert [path.name for path in tmp_path.iterdir()] == ["asked.txt"]
