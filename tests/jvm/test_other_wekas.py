"""Optional: against jars that Maven fetches. Run with `pytest -m maven`."""

import subprocess

import pytest

import wekabridge as wb
from support import in_child, weka_command_line, write

pytestmark = pytest.mark.maven


def fetched(name, version, folder):
    artifact = f"-Dartifact=nz.ac.waikato.cms.weka:{name}:{version}"
    subprocess.run(
        ["mvn", "-q", "-B", "dependency:copy", artifact, f"-DoutputDirectory={folder}"],
        cwd=folder,
        check=True,
    )
    return folder / f"{name}-{version}.jar"


def test_our_filter_runs_on_weka_stable(tmp_path, credit):
    jars = [fetched("weka-stable", "3.8.7", tmp_path), *wb.class_path()]
    credit.save(tmp_path / "a.arff")
    arguments = [
        "wekabridge.filters.FastSMOTE",
        "-P",
        "150",
        "-decimal",
        "340",
        "-c",
        "last",
        "-i",
        tmp_path / "a.arff",
    ]
    output = weka_command_line(*arguments, class_path=jars, home=tmp_path)
    assert wb.load(write(tmp_path, "b.arff", output)) == wb.SMOTE(150).resample(credit)


def test_the_smote_package_runs_when_present_and_equals_ours(tmp_path):
    code = """
        import numpy as np, pandas as pd
        data = wb.load("credit-g")
        theirs, ours = (
            wb.evaluate(f"FilteredClassifier -F {name} -W RandomTree", data)
            for name in ("weka.filters.supervised.instance.SMOTE", "FastSMOTE")
        )
        print(theirs.versions["smote"], ours.versions["smote"])
        np.testing.assert_array_equal(theirs.predictions.scores, ours.predictions.scores)
        for seed in range(40):
            random = np.random.default_rng(seed)
            frame = pd.DataFrame({
                "x": random.normal(size=150).round(seed % 3),
                "label": pd.Categorical(random.choice(["a", "b", "c", None], 150)),
                "when": pd.to_datetime(random.integers(-10**6, 10**6, 150), unit="ms"),
                "y": random.choice([0, 1, 2, np.nan if seed % 2 else 3], 150),
                "class": pd.Categorical(random.choice(["p", "q", "q", "r", "r", "r", None], 150)),
            })
            options = f" -C {seed % 4} -K {1 + seed % 6} -P {random.uniform(0, 400):.1f} -S {seed}"
            theirs = wb.WekaSampler("SMOTE" + options).resample(frame)
            ours = wb.WekaSampler("FastSMOTE" + options).resample(frame)
            np.testing.assert_array_equal(theirs.values, ours.values)
    """
    child = in_child(code, WEKABRIDGE_JARS=str(fetched("SMOTE", "1.0.3", tmp_path)))
    assert child.stdout.split() == [
        "weka.filters.supervised.instance.SMOTE",
        "wekabridge.filters.FastSMOTE",
    ]
