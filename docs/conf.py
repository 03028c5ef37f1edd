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
    """The pages in the order of the README's table, grouped by their folder."""
    readme = (ROOT / "README.md").read_text("utf-8")
    parts = {"start": [], "guide": [], "reference": [], "project": []}
    for page in re.findall(r"\]\(([^)]*)\.md\)", readme.partition("## The manual")[2]):
        parts.get(Path(page).parent.name, parts["project"]).append(page)
    return "".join(
        block("{toctree}", ":hidden:", f":caption: {name.title()}", *pages)
        for name, pages in parts.items()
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
    "docs/reference/api": python_reference,
    "docs/reference/command-line": command_reference,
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
