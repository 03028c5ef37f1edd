"""What is pickled today has the shape of the newest fixture, and holds nothing that it must not."""

import copy
import gzip
import io
import pickle
import warnings
from collections import defaultdict

import pytest

import wekabridge as wb
from storable import datasets, estimators, numbers, record, results
from support import FIXTURES, lenient
from wekabridge._pickle_format import FORMAT, KINDS

pytestmark = lenient


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        folder = tmp_path_factory.mktemp("stored")
        return {
            "others": dict([*datasets(folder), *estimators()]),
            "results": dict(results(folder)),
        }


@pytest.fixture(scope="module")
def pickles(made):
    return {name: pickle.dumps(thing) for name, thing in (made["others"] | made["results"]).items()}


class Reader(pickle.Unpickler):
    """Builds none of our values. It notes what a pickle imports, and the keys of each kind."""

    def __init__(self, content):
        super().__init__(io.BytesIO(content))
        self.imported, self.shapes = set(), defaultdict(set)
        self.load()

    def find_class(self, module, name):
        self.imported.add(f"{module}.{name}")
        return self.restore if name == "restore" else super().find_class(module, name)

    def restore(self, kind, state=None):
        shape = self.shapes[kind]

        def note(_, state):
            shape.update({(key, type_of(value)) for key, value in state.items()})

        stand_in = type(kind, (), {"__setstate__": note})()
        if state is not None:
            note(stand_in, state)
        return stand_in


def type_of(value):
    """Without the differences between versions of NumPy and pandas."""
    name = type(value).__name__
    return "dtype" if "dtype" in name.lower() else name.rstrip("0123456789")


def shapes_in(contents):
    return {
        f"{kind}: {key} is {type}"
        for content in contents
        for kind, shape in Reader(content).shapes.items()
        for key, type in shape
    }


def test_no_stored_state_changes_without_a_migration(pickles):
    """If this fails, follow the steps in tests/fixtures/README.md."""
    newest = pickle.loads(gzip.decompress((FIXTURES / f"results-{FORMAT}.pickle.gz").read_bytes()))
    assert shapes_in(pickles.values()) == shapes_in(s["fresh"] for s in newest["results"].values())


def test_the_table_lists_every_key(pickles):
    for content in pickles.values():
        for kind, shape in Reader(content).shapes.items():
            keys = {key for key, _ in shape} - {"_pickle_format", "author"}
            if kind in wb.__all__:  # its public attributes need no listing
                keys = {key for key in keys if key.startswith("_")}
            if "java" not in keys:
                assert keys <= set(KINDS[kind].fields), kind


def test_every_kind_is_in_the_fixture(pickles):
    assert {kind for content in pickles.values() for kind in Reader(content).shapes} == set(KINDS)


def test_a_pickle_names_none_of_our_classes_and_none_of_the_users_code(pickles):
    for name, content in pickles.items():
        named = {path for path in Reader(content).imported if path.startswith(("weka", "storable"))}
        assert named == {"wekabridge._pickling.restore"}, name


def test_only_a_profile_holds_the_rows_of_the_data(made, pickles):
    cells = {cell.tobytes() for cell in numbers()[0].marker_a.to_numpy() if cell % 1}

    def holds_rows(content):
        return sum(cell in content or cell[::-1] in content for cell in cells) > len(cells) / 4

    assert [name for name in made["results"] if holds_rows(pickles[name])] == ["profile"]


def test_a_pickle_gives_the_values_of_its_original(made, pickles):
    for name, thing in (made["others"] | made["results"]).items():
        expected, found = record(thing), record(pickle.loads(pickles[name]))
        assert str(without_rows(found)) == str(without_rows(expected)), name


def without_rows(recorded):
    """The mistakes of a pickled result lack the rows' own values."""
    if not isinstance(recorded, dict):
        return recorded
    return {key: without_rows(value) for key, value in recorded.items() if key != "errors"}


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_keeps_the_rows(made, copied):
    assert "marker_a" in copied(made["results"]["k-fold"]).errors
    assert wb.crosscheck(copied(made["results"]["k-fold"]), rerun=True).ok
