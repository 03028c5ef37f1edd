import ast
import graphlib
import re
import runpy
import zipfile
from collections import defaultdict

import pytest

import wekabridge as wb
from support import ROOT

TREES = {p: ast.parse(p.read_text("utf-8")) for p in (ROOT / "wekabridge").glob("*/**/*.py")}


def test_the_jar_is_built_from_the_current_sources():
    """If not: python java/build.py"""
    digest = runpy.run_path(str(ROOT / "java" / "build.py"))["source_digest"]()
    with zipfile.ZipFile(wb.class_path()[0]) as jar:
        assert f"Source-Digest: {digest}" in jar.read("META-INF/MANIFEST.MF").decode()


def test_no_package_uses_the_private_names_of_another():
    """import-linter holds the layers. Here, a private name must be defined in the same package."""
    defined, used = defaultdict(set), set()
    for path, tree in TREES.items():
        package = path.relative_to(ROOT).parts[1]
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                defined[node.name].add(package)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                defined[node.id].add(package)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                defined[node.attr].add(package)
            elif isinstance(node, ast.Attribute) and re.match("_(?!fields$)[a-z]", node.attr):
                used.add((package, node.attr))
            elif isinstance(node, ast.ImportFrom) and re.match(r"wekabridge\.[a-z]", node.module):
                _, owner, *inner = node.module.split(".")
                private = inner or [name for name in node.names if name.name.startswith("_")]
                assert owner == package or not private, path
    assert [(p, name) for p, name in used if defined[name] and p not in defined[name]] == []


#: The only imports that close a circle. Each is lazy, or is read only by a type checker.
UPWARD_IMPORTS = {
    ("data._dataset", "data._frames"): "Dataset.X, from_frame, to_numpy and their like",
    ("data._dataset", "data._liac"): "Dataset.from_liac and to_liac",
    ("data._dataset", "io._formats"): "Dataset.save",
    ("data._dataset", "jvm._wrapper"): "Dataset.from_instances and to_instances",
    ("data._dataset", "report._data_blocks"): "a Dataset in a notebook",
    ("data._dataset", "report._output"): "a Dataset in a notebook",
    ("data._attribute", "data._dataset"): "the type of a relational column's bags",
    ("_types", "data._dataset"): "the type DataLike",
}


def dotted(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def imports():
    """Each (importer, imported) among our modules, be the import lazy or for typing.

    A name that is taken from a package, as in ``from wekabridge.io import load`` or
    ``report.Table``, counts for the module that the package's stub takes it from.
    """
    trees = {dotted(p): ast.parse(p.read_text("utf-8")) for p in ROOT.glob("wekabridge/**/*.py")}
    homes = {
        f"{dotted(stub)}.{name.name}": ".".join(
            filter(None, [dotted(stub), node.module, name.name])
        )
        for stub in ROOT.glob("wekabridge/**/__init__.pyi")
        for node in ast.parse(stub.read_text("utf-8")).body
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }

    def module_of(name):
        while name and name not in trees:
            name = homes.get(name, name.rpartition(".")[0])
        return name

    def used_names(tree):
        nodes, bound = list(ast.walk(tree)), {}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), "a relative import would be overlooked"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in node.names:
                    bound[name.asname or name.name] = prefix + name.name
                    yield prefix + name.name
        for node in nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in bound:
                yield f"{bound[node.value.id]}.{node.attr}"

    return {
        (importer.removeprefix("wekabridge."), imported.removeprefix("wekabridge."))
        for importer, tree in trees.items()
        for imported in filter(None, map(module_of, used_names(tree)))
    }


def circle_in(imports):
    sorter = graphlib.TopologicalSorter()
    for importer, imported in imports:
        sorter.add(imported, importer)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_only_the_listed_imports_close_a_circle(imports):
    assert circle_in(imports - UPWARD_IMPORTS.keys()) is None


@pytest.mark.parametrize("upward", UPWARD_IMPORTS, ids=" -> ".join)
def test_each_listed_import_exists_and_closes_a_circle(imports, upward):
    assert upward in imports
    assert circle_in(imports - UPWARD_IMPORTS.keys() | {upward}) is not None


def test_whatever_is_printed_for_pasting_is_quoted_in_one_place():
    """No module quotes by itself, or puts a value after a flag or a command but through typed."""
    lead_in = re.compile(
        r"(\s|^)(--[a-z][a-z-]+[ =]|`?wekabridge (?!reads|finds)[a-z]+ )([^\s.,]*|'[^']*)$"
    )
    faults = []
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Attribute):
                if re.search("shlex|list2cmdline", ast.unparse(node)):
                    faults.append((path.name, node.lineno))
            elif isinstance(node, ast.JoinedStr):
                texts = [part.value for part in node.values[:-1] if isinstance(part, ast.Constant)]
                # --flag=value on its own is one word, which is then given to typed.
                if any(lead_in.search(t) and not re.fullmatch(r"--[a-z-]+=", t) for t in texts):
                    faults.append((path.name, node.lineno))
    assert faults == []
