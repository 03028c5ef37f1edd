"""Against other versions of Weka and its SMOTE package, whose jars outside_jars.py fetches."""

import wekabridge as wb
from support import in_child, outside_jar, weka_command_line


def test_our_filter_runs_on_weka_stable(tmp_path, credit):
    jars = [
        outside_jar("weka-stable:3.8.7"),
        outside_jar("bounce:0.18"),
        *wb.class_path(),
    ]
    credit.save(tmp_path / "a.arff")
    options = "-P 150 -decimal 340 -c last".split()
    files = ["-i", tmp_path / "a.arff", "-o", tmp_path / "b.arff"]
    weka_command_line(
        "wekabridge.filters.FastSMOTE", *options, *files, class_path=jars, home=tmp_path
    )
    assert wb.load(tmp_path / "b.arff") == wb.SMOTE(150).resample(credit)


def test_the_smote_package_runs_when_present_and_equals_ours():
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
                "when": pd.to_datetime(random.integers(-10**6, 10**6, 150), unit="ms").where(
                    random.random(150) > 0.05 * (seed % 5 == 4)
                ),
                "y": random.choice([0, 1, 2, np.nan if seed % 2 else 3], 150),
                "class": pd.Categorical(random.choice(["p", "q", "q", "r", "r", "r", None], 150)),
            })
            options = f" -C {seed % 4} -K {1 + seed % 6} -P {random.uniform(0, 400):.1f} -S {seed}"
            theirs = wb.WekaSampler("SMOTE" + options).resample(frame)
            ours = wb.WekaSampler("FastSMOTE" + options).resample(frame)
            np.testing.assert_array_equal(theirs.values, ours.values)
    """
    child = in_child(code, WEKABRIDGE_JARS=str(outside_jar("SMOTE:1.0.3")))
    assert child.stdout.split() == [
        "weka.filters.supervised.instance.SMOTE",
        "wekabridge.filters.FastSMOTE",
    ]
