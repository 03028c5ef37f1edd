"""Helpers that tests share."""

import ctypes
import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import outside_jars
import wekabridge as wb
from wekabridge.jvm._runtime import full_class_path, java

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
REFERENCE = Path(os.environ.get("WEKABRIDGE_REFERENCE") or ROOT.parent / "shared")

needs_reference = pytest.mark.skipif(
    not (REFERENCE / "reference").is_dir(),
    reason="the reference folder is absent; set WEKABRIDGE_REFERENCE",
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, fork or a shell")
#: Wine runs Windows programs on Linux, and its ntdll says so.
UNDER_WINE = os.name == "nt" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
lenient = pytest.mark.filterwarnings("ignore::wekabridge.WekaBridgeWarning")
#: A script that lists what is too wide for its place in a page.
CLIPPED = """() => [...document.querySelectorAll('body, body *')]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 1
        || (e.offsetWidth && e.clientWidth && e.scrollWidth > e.clientWidth + 1))
    .map(e => e.tagName + ': ' + e.textContent.slice(0, 60))"""


def imblearn(module):
    """A module of imbalanced-learn. It lags behind scikit-learn, so the test may be skipped."""
    return pytest.importorskip(f"imblearn.{module}", exc_type=ImportError)


def imbalanced_pipeline(*steps):
    """imbalanced-learn's Pipeline, which a test needs only if one of the steps is a sampler."""
    try:
        from imblearn.pipeline import make_pipeline
    except ImportError:
        if any(hasattr(step, "fit_resample") for step in steps):
            pytest.skip("needs an imbalanced-learn that works with this scikit-learn")
        from sklearn.pipeline import make_pipeline
    return make_pipeline(*steps)


def reference(name, key):
    """Part of a reference file; empty if the folder is absent, and the tests are skipped anyway."""
    path = REFERENCE / "reference" / name
    return json.loads(path.read_text(encoding="utf-8"))[key] if path.exists() else {}


def outside_jar(name):
    """The path of a jar such as "SMOTE:1.0.3". Without it, the test is skipped."""
    (artifact,) = (each for each in outside_jars.JARS if each.endswith(f":{name}"))
    if not outside_jars.is_sound(artifact):
        pytest.skip(f"needs the jar {name}; run python tests/outside_jars.py")
    return outside_jars.path_of(artifact)


def public_data(name):
    return wb.load(REFERENCE / "data" / "weka" / f"{name.removesuffix('.arff')}.arff")


def assert_close(actual, expected, tolerance=1e-12):
    """None stands for NaN."""
    np.testing.assert_allclose(
        np.array(actual, dtype=float), np.array(expected, dtype=float), rtol=0, atol=tolerance
    )


def write(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def blobs(counts=(60, 15), columns=3, seed=0):
    """Overlapping Gaussian classes named c0, c1, ..."""
    generator = np.random.default_rng(seed)
    codes = generator.permutation(np.repeat(np.arange(len(counts)), counts))
    X = generator.normal(size=(len(codes), columns)) + 1.2 * codes[:, None]
    return X, np.array([f"c{code}" for code in codes])


def weka_object(line):
    """Built by Weka's own parsing, with none of ours."""
    name, *options = java("weka.core.Utils").splitOptions(line)
    return java("weka.core.Utils").forName(None, name, options)


def weka_cross_validation(line, data, folds=10, seed=1):
    instances = data.to_instances().jobject
    evaluation = java("weka.classifiers.Evaluation")(instances)
    evaluation.crossValidateModel(
        weka_object(line), instances, folds, java("java.util.Random")(seed)
    )
    return evaluation


def weka_scores(evaluation):
    return np.array([list(prediction.distribution()) for prediction in evaluation.predictions()])


def java_program():
    return Path(java("java.lang.System").getProperty("java.home"), "bin", "java")


def weka_command_line(*words, class_path=None, home):
    """The output of Weka in a Java process of its own."""
    flags = [f"-DWEKA_HOME={home}", "-Dweka.packageManager.offline=true", "-Duser.language=en"]
    flags += [
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-cp",
        os.pathsep.join(map(str, class_path or full_class_path())),
    ]
    command = [java_program(), *flags, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True, timeout=120
    ).stdout


def python_command(code):
    return [sys.executable, "-c", "import wekabridge as wb\n" + textwrap.dedent(code)]


def without_wines_noise(errors):
    """Wine lacks a call that Java makes as it starts, and Java says so."""
    return re.sub(r".*process group affinity failed: Call not implemented\s*", "", errors)


def in_child(code, *, cwd=None, **environment):
    """Run code in a new Python, which must end well and in time."""
    child = subprocess.run(
        python_command(code),
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        check=False,
    )
    assert child.returncode == 0, child.stderr
    child.stderr = without_wines_noise(child.stderr)
    return child
