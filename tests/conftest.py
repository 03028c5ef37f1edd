import json
import os
import shutil
import signal
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import wekabridge as wb
from support import UNDER_WINE
from wekabridge.cli import main

os.environ.setdefault("MPLBACKEND", "Agg")
# A run in the background ignores Ctrl-C, and so would the children that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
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
        if UNDER_WINE and error.name in ("_python_calamine", "rpds"):
            pytest.skip(f"Wine 8 cannot load {error.name}, which workbooks or notebooks need")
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


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def opened(browser):
    """Opens a page with the network off. A request, a message or a dialog fails the test."""
    pages, faults = [], []

    def open_page(path, **options):
        pages.append(page := browser.new_page(offline=True, **options))
        own = ("data:", path.as_uri())
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
