"""The manual's examples run, and print what the manual says they print."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import wekabridge as wb
from support import REFERENCE, ROOT, lenient, needs_reference

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
#: The files that a page's commands must have written, where it promises some.
WRITTEN = {
    "studies.md": ["galar/table.tex", "galar/ranks.png", "galar/report.html", "galar/folds.csv"],
    "keel-to-paper.md": ["table.tex", "ranks.pdf", "paper.toml"],
}


def page_name(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def links(page):
    """Each link within the repository, as its file and its heading."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / (name or page.name)).resolve(), anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def write_keel_partitions(folder, seed):
    """Fifty rows, of which ten are positive, in five folds."""
    header = (
        f"@relation {folder.name}\n@attribute A real [-9.0, 9.0]\n@attribute B real [-9.0, 9.0]\n"
        "@attribute Class {positive, negative}\n@inputs A, B\n@outputs Class\n@data\n"
    )
    values = np.random.default_rng(seed).normal(size=(50, 2))
    values[:10] += 1.5
    rows = [
        f"{a}, {b}, {'negative' if n >= 10 else 'positive'}\n" for n, (a, b) in enumerate(values)
    ]
    folder.mkdir(parents=True)
    for fold in range(5):
        test = rows[fold::5]
        for part, own in (("tst", test), ("tra", [row for row in rows if row not in test])):
            (folder / f"{folder.name}-5-{fold + 1}{part}.dat").write_text(header + "".join(own))


def run_python(code, scope, name):
    example = doctest.DocTestParser().get_doctest(code, scope, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert example.examples
    assert runner.run(example, clear_globs=False).failed == 0
    return example.globs


def run_commands(code, cli, flags=""):
    printed = ""
    for line in re.findall(r"^(?:\./run )?wekabridge (.*)", code, re.MULTILINE):
        run = cli(*shlex.split(line, comments=True), *flags.split())
        assert run.code == 0, (line, run.err)
        printed += run.out + run.err
    return printed


def assert_shown(block, printed):
    for paragraph in block.split("\n\n"):
        assert " ".join(paragraph.split()) in " ".join(printed.split())


@lenient
@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_the_examples_in_the_docs_run(page, cli):
    """Python blocks are doctests, and the wekabridge commands in shell blocks are run.

    Under the comment "output", each paragraph of a block must be in the last commands' output.
    Under the comment "file: NAME", a block is saved under that name.
    Under the comment "quicker with: FLAGS", the commands get those flags too.
    """
    text, scope, printed = page.read_text(encoding="utf-8"), {}, ""
    if page.name in WRITTEN:
        for seed, name in enumerate(["first", "second"]):
            write_keel_partitions(Path("keel", name), seed)
    for comment, language, code in BLOCK.findall(text):
        if comment == "output":
            assert_shown(code, printed)
        elif comment.startswith("file: "):
            Path(comment.removeprefix("file: ")).write_text(code, encoding="utf-8")
        elif language == "python":
            scope = run_python(code, scope, page.name)
        elif language == "sh":
            printed = run_commands(code, cli, comment.partition("quicker with: ")[2])
    for name in WRITTEN.get(page.name, ()):
        assert Path(name).stat().st_size > 0


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_links_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {target for target, _ in links(readme)} == {readme}


@needs_reference
@lenient
def test_the_keel_tutorial_shows_what_keels_own_sets_give(cli):
    blocks = BLOCK.findall((ROOT / "docs/start/keel-to-paper.md").read_text(encoding="utf-8"))
    command = next(code for _, language, code in blocks if language == "sh")
    shown = next(code for *_, code in blocks if code.startswith("Data set"))
    for row in shown.split("\n\n")[0].splitlines()[2:]:
        name = row.split()[0]
        shutil.copytree(
            REFERENCE / "keel-folds" / name, Path("keel", name), copy_function=shutil.copyfile
        )
    assert_shown(shown, run_commands(command, cli))
    tests = wb.open_store("keel.sqlite").ranks("balanced_accuracy").against("Baseline")
    assert round(tests.p_holm["SMOTE"], 3) == 0.027  # as the text below the diagram says
