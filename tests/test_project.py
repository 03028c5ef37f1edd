import doctest
import inspect
import re
import runpy
import shlex
import zipfile

import pytest

import wekabridge as wb
from support import ROOT, lenient

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = {
    name: getattr(module, name)
    for module in (wb, wb.metrics)
    for name in module.__all__
    if name not in ("__version__", "metrics")
}


def test_the_jar_is_built_from_the_current_sources():
    """If not: python java/build.py"""
    digest = runpy.run_path(str(ROOT / "java" / "build.py"))["source_digest"]()
    with zipfile.ZipFile(wb.class_path()[0]) as jar:
        assert f"Source-Digest: {digest}" in jar.read("META-INF/MANIFEST.MF").decode()


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_have_docstrings_whose_examples_run(name):
    public = PUBLIC[name]
    members = (
        [member for key, member in inspect.getmembers(public) if not key.startswith("_")]
        if inspect.isclass(public)
        else []
    )
    functions = [getattr(member, "fget", getattr(member, "func", member)) for member in members]
    ours = [
        f
        for f in functions
        if inspect.isroutine(f) and (getattr(f, "__module__", None) or "").startswith("wekabridge")
    ]
    assert [
        f.__qualname__
        for f in [public, *ours]
        if not f.__doc__ and not f.__name__.startswith("set_")
    ] == []
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder(recurse=False).find(public):
        assert runner.run(example).failed == 0


@lenient
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(page, cli):
    """Python blocks are doctests. In shell blocks, each line that starts with wekabridge is run."""
    text, scope = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            example = doctest.DocTestParser().get_doctest(code, scope, page.name, None, 0)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert example.examples
            assert (
                doctest.DocTestRunner(optionflags=flags).run(example, clear_globs=False).failed == 0
            )
            scope = example.globs
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith("wekabridge "):
                run = cli(*shlex.split(line, comments=True)[1:])
                assert run.code == 0, (line, run.err)
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
