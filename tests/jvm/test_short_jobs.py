"""What keeps a short job short: its imports, its threads and Java's compilers."""

import textwrap

import pytest

from support import in_child


def after_command(arguments, code, *, before="", **environment):
    """The last line that ``code`` prints, once the command has run as it does from a shell."""
    script = f"""
import os, sys
{textwrap.dedent(before)}
from wekabridge.cli import main
sys.argv[1:] = {arguments!r}
try:
    main()
except SystemExit as stop:
    assert not stop.code
{textwrap.dedent(code)}
"""
    return in_child(script, **environment).stdout.splitlines()[-1]


#: Notes which thread is the first to ask for each module.
IMPORTERS = """
    import threading
    importers = {}
    class Spy:
        def find_spec(self, name, *_):
            importers.setdefault(name, threading.current_thread())
    sys.meta_path.insert(0, Spy())
"""


@pytest.mark.parametrize(
    ("command", "needed"),
    [("compare", ["pandas", "scipy.special"]), ("choose", ["pandas", "scipy.optimize"])],
)
def test_slow_libraries_load_beside_the_training_or_not_at_all(command, needed, tmp_path):
    out = ["--out", str(tmp_path / "a.wbm"), "--json"] if command == "choose" else []
    code = f"""
        assert not {{"sklearn", "joblib", "scipy.stats", "matplotlib"}} & set(sys.modules)
        print([name for name in {needed!r} if importers[name] is threading.main_thread()])
    """
    assert after_command([command, "iris", "--folds=2", *out], code, before=IMPORTERS) == "[]"


@pytest.mark.parametrize(("own", "expected"), [(None, "1"), ("2", "2")])
def test_a_command_gives_openblas_one_thread_unless_told_otherwise(own, expected, monkeypatch):
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    before = """
        class Spy:
            def find_spec(self, name, *_):
                global seen
                if name == "numpy":
                    seen = os.environ.get("OPENBLAS_NUM_THREADS")
        sys.meta_path.insert(0, Spy())
    """
    environment = {"OPENBLAS_NUM_THREADS": own} if own else {}
    assert (
        after_command(["profile", "iris"], "print(seen)", before=before, **environment) == expected
    )


def test_calibration_limits_blas_only_while_it_solves(monkeypatch):
    import scipy.optimize
    from threadpoolctl import threadpool_info, threadpool_limits

    import wekabridge as wb

    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    def spy(*arguments, **options):
        during.update(threads())
        return minimize(*arguments, **options)

    during, minimize, data = set(), scipy.optimize.minimize, wb.load("iris")
    monkeypatch.setattr(scipy.optimize, "minimize", spy)
    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("This BLAS has no threads that can be set.")
        wb.ThresholdClassifier("NaiveBayes", 0.5, calibrate=True).fit(data.X, data.y)
        assert threads() == {2}
    assert during == {1}
