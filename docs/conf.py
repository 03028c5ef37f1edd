"""The documentation site. From the clone's root: sphinx-build -W -c docs . build/site

The pages are plain Markdown. The navigation and the two references are added to them here.
"""

import inspect
import re
import shutil
from pathlib import Path

import click

import wekabridge
from wekabridge.cli import _root as command_line

ROOT = Path(__file__).resolve().parent.parent

project = html_title = "wekabridge"
version = release = wekabridge.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
root_doc = "README"
include_patterns = ["*.md", "arff/README.md", "docs/**"]
exclude_patterns = [".*", "build"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 4
autodoc_typehints = "none"  # the docstrings give the types in words
autosummary_generate = False
numpydoc_show_class_members = numpydoc_class_members_toctree = False
toc_object_entries_show_parents = "hide"


def navigation() -> str:
    """Every page, in the order in which the README first links to it. The others follow."""
    linked = re.findall(r"^\| \[.*?\]\((.*?)\.md", (ROOT / "README.md").read_text("utf-8"), re.M)
    found = [path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("docs/**/*.md")]
    pages = dict.fromkeys([*linked, *sorted(map(Path.as_posix, found)), "arff/README"])
    reference = ["docs/api", "docs/command-line"]
    tutorials = [page for page in pages if page.startswith("docs/tutorials/")]
    guide = [page for page in pages if page not in tutorials + reference]
    parts = {"Tutorials": tutorials, "Guide": guide, "Reference": reference}
    return "".join(
        block("{toctree}", ":hidden:", f":caption: {caption}", *part)
        for caption, part in parts.items()
        if part
    )


def python_reference() -> str:
    text = ""
    for module in (wekabridge, wekabridge.metrics, wekabridge.statistics):
        names = [name for name in module.__all__ if callable(getattr(module, name))]
        names.sort(key=str.casefold)
        lines = [f".. currentmodule:: {module.__name__}", "", ".. autosummary::"]
        lines += ["   :nosignatures:", "", *(f"   {name}" for name in names), ""]
        for name in names:
            lines += entry(name, getattr(module, name))
        text += f"\n## {module.__name__}\n{block('{eval-rst}', *lines)}"
    return text


def entry(name: str, public: object) -> list[str]:
    if not inspect.isclass(public):
        return [f".. autofunction:: {name}", ""]
    # A constructor is public only where the docstring describes it.
    signature = "" if "Parameters\n" in inspect.getdoc(public) else "()"
    return [f".. autoclass:: {name}{signature}", "   :members:", "   :inherited-members:", ""]


def command_reference() -> str:
    group = click.Context(command_line, info_name="wekabridge", **command_line.context_settings)
    text = block("text", group.get_help())
    for name in command_line.list_commands(group):
        context = click.Context(command_line.get_command(group, name), group, info_name=name)
        text += f"\n## {name}\n{block('text', context.get_help())}"
    return text


def block(kind: str, *lines: str) -> str:
    return "\n".join(["", f"````{kind}", *lines, "````", ""])


GENERATED = {
    "README": navigation,
    "docs/api": python_reference,
    "docs/command-line": command_reference,
}


def add_generated_text(app, page, source):
    if page in GENERATED:
        source[0] += GENERATED[page]()


def skip_foreign_members(app, kind, name, member, skip, options):
    """Members that come from scikit-learn or Python are described in their own manuals."""
    function = getattr(member, "fget", getattr(member, "func", member))
    return skip or not (getattr(function, "__module__", None) or "").startswith("wekabridge")


def add_first_page(app, error):
    if error is None and app.builder.name == "html":
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.connect("env-get-outdated", lambda *_: list(GENERATED))
    app.connect("source-read", add_generated_text)
    app.connect("autodoc-skip-member", skip_foreign_members)
    app.connect("build-finished", add_first_page)
