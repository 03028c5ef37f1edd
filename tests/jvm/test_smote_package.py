"""FastSMOTE gives what Weka's SMOTE package 1.0.3 gave, bit for bit.

Run as a script, with that package's jar in WEKABRIDGE_JARS, this file prints its digests.
"""

import hashlib
import json

import numpy as np
import pytest

import wekabridge as wb
from support import FIXTURES, in_child, lenient, outside_jar

PACKAGE, OURS = "weka.filters.supervised.instance.SMOTE", "wekabridge.filters.FastSMOTE"
DIGESTS = json.loads((FIXTURES / "smote-1.0.3.json").read_text(encoding="utf-8"))
DATA = ["credit-g", "iris", "credit-g with holes", "iris with holes"]
OPTIONS = ["-P 100", "-P 300 -K 3 -S 7", "-P 37.5", "-P 262.5 -K 1 -S 2", "-C 1 -K 12 -P 50"]
VALIDATED = ["-P 100", "-P 137.5 -K 3 -S 7"]


def sample(name):
    data = wb.load(name.removesuffix(" with holes"))
    if not name.endswith(" with holes"):
        return data
    frame = data.to_frame()
    for place, column in enumerate(frame.columns[:-1]):
        frame[column] = frame[column].mask((np.arange(len(frame)) + 3 * place) % 11 == 0)
    return wb.Dataset.from_frame(frame)


def digest(values):
    """The same for every kind of NaN, and on every processor."""
    coded = np.where(np.isnan(values), -1e300, values)
    return hashlib.sha256(coded.astype("<f8").tobytes()).hexdigest()


def resampled(smote, data, options):
    return digest(wb.WekaSampler(f"{smote} {options}").resample(sample(data)).values)


def validated(smote, data, options):
    # A random tree changes with any change to its rows, and its scores are ratios of sums.
    model = f'FilteredClassifier -F "{smote} {options}" -W RandomTree -- -depth 5'
    result = wb.evaluate(model, sample(data), 5)
    assert result.versions["smote"] == smote
    return digest(result.predictions.scores)


@lenient
@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("data", DATA)
def test_rows_are_the_packages(data, options):
    assert resampled(OURS, data, options) == DIGESTS["rows"][f"{data} {options}"]


@lenient
@pytest.mark.parametrize("options", VALIDATED)
@pytest.mark.parametrize("data", DATA)
def test_scores_in_cross_validation_are_the_packages(data, options):
    assert validated(OURS, data, options) == DIGESTS["scores"][f"{data} {options}"]


@lenient
def test_on_complete_rows_the_estimator_gives_the_packages_rows():
    rows = wb.SMOTE(300, k_neighbors=3, random_state=7).resample(sample("credit-g"))
    assert digest(rows.values) == DIGESTS["rows"]["credit-g -P 300 -K 3 -S 7"]


def digests_of_the_package():
    # Without the jar, the package's name runs our filter. validated() fails then.
    return {
        "scores": {f"{d} {o}": validated(PACKAGE, d, o) for d in DATA for o in VALIDATED},
        "rows": {f"{d} {o}": resampled(PACKAGE, d, o) for d in DATA for o in OPTIONS},
    }


def test_the_digests_are_the_packages():
    child = in_child(
        f"import runpy; runpy.run_path({__file__!r}, run_name='__main__')",
        cwd=FIXTURES.parent,
        WEKABRIDGE_JARS=str(outside_jar("SMOTE:1.0.3")),
    )
    assert json.loads(child.stdout) == DIGESTS


if __name__ == "__main__":
    print(json.dumps(digests_of_the_package(), indent=1))
