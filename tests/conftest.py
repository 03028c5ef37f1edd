import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import wekabridge as wb
from support import UNDER_WINE
from wekabridge.cli import main

os.environ.setdefault("MPLBACKEND", "Agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except ImportError as error:
        if UNDER_WINE and error.name == "_python_calamine":
            pytest.skip("Wine 8 lacks bcryptprimitives.dll, which the reader of workbooks needs")
        raise


@pytest.fixture(scope="session")
def credit():
    """Its classes are declared as good, bad, which is not their sorted order."""
    return wb.load("credit-g")


@pytest.fixture(scope="session")
def screening():
    return wb.load("screening")


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, words)))
        return Finished(stop.value.code, *capsys.readouterr())

    return run
