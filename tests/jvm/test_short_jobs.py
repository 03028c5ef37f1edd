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


#: Runs the command up to the start of Java, and prints whether that would be with one compiler.
UP_TO_JAVA = """
    import jpype
    def stop(*flags, **_):
        print("-XX:TieredStopAtLevel=1" in flags, flush=True)
        os._exit(0)
    jpype.startJVM = stop
"""


@pytest.mark.parametrize(
    "words",
    [
        "compare credit-g --repeats 10",
        "compare credit-g --folds loo",
        "compare credit-g --base MultilayerPerceptron",
        "compare credit-g --scheme SMO",
        "compare credit-g --remedy all",
    ],
)
def test_a_command_that_may_be_long_keeps_both_compilers(words):
    assert after_command(words.split(), "", before=UP_TO_JAVA) == "False"


def test_the_library_and_the_user_keep_their_compilers():
    as_library = UP_TO_JAVA + "    from wekabridge.cli import main; main(['compare', 'iris'])"
    assert after_command([], "", before=as_library) == "False"
    own = {"JAVA_TOOL_OPTIONS": "-XX:+TieredCompilation"}
    assert after_command(["compare", "iris"], "", before=UP_TO_JAVA, **own) == "False"


def test_a_small_comparison_has_one_compiler_and_the_accelerators_and_wekas_numbers(tmp_path):
    import wekabridge as wb

    code = """
        from wekabridge.jvm._runtime import java
        import gc
        assert not gc.isenabled()
        print(java("java.lang.System").getProperty("java.vm.info"), used)
    """
    before = """
        from wekabridge.jvm import Accelerators
        used, template = set(), Accelerators.template
        def spy(*arguments, **options):
            used.update((made := template(*arguments, **options)).accelerated)
            return made
        Accelerators.template = spy
    """
    store = tmp_path / "a.db"
    said = after_command(
        ["compare", "credit-g", "--folds=2", f"--store={store}"], code, before=before
    )
    assert "emulated-client" in said
    assert "J48" in said
    assert wb.open_store(store).table.equals(wb.compare("credit-g", folds=2).table)


@pytest.mark.parametrize(("folds", "expected"), [(10, None), (50, "J48")])
def test_a_small_table_is_accelerated_if_it_is_trained_on_often(folds, expected):
    import wekabridge as wb

    assert wb.evaluate("J48", "credit-g", folds).versions.get("accelerators") == expected


def test_a_network_is_accelerated_even_on_iris():
    import wekabridge as wb

    result = wb.evaluate("MultilayerPerceptron -N 5", "iris", 2)
    assert result.versions["accelerators"] == "MultilayerPerceptron"
