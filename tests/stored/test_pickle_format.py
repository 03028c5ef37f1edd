"""A pickle is a kind, its keys and a number, whatever the classes are called."""

import copy
import pickle
from dataclasses import dataclass

import cloudpickle
import numpy as np
import pytest
from sklearn.base import clone

import wekabridge as wb
from support import blobs, in_child
from wekabridge import _pickling
from wekabridge._pickle_format import FORMAT, KINDS, Kind
from wekabridge.data import content_digest

X, Y = blobs()
COPIES = [copy.copy, copy.deepcopy]
COPIES += [lambda v, dump=dump: pickle.loads(dump(v)) for dump in (pickle.dumps, cloudpickle.dumps)]


class Pruned(wb.WekaClassifier):
    def __init__(self, least=5):
        super().__init__(f"J48 -M {least}")
        self.least = least


class WithItsOwnState(Pruned):
    def __getstate__(self):
        return super().__getstate__() | {"counter": None}

    def __setstate__(self, state):
        vars(self).update(state, counter=(n for n in range(3)))


class WithATupleForState(Pruned):
    def __getstate__(self):
        return (vars(self),)

    def __setstate__(self, state):
        super().__setstate__(state[0])


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("cls", [wb.WekaClassifier, Pruned, WithItsOwnState, WithATupleForState])
def test_an_estimator_or_a_subclass_is_copied_whole(cls, copied):
    model = cls().fit(X, Y)
    model.author = "me"
    twin = copied(model)
    assert type(twin) is cls
    assert twin.author == "me"
    assert clone(twin).get_params() == model.get_params()
    np.testing.assert_array_equal(twin.predict_proba(X), model.predict_proba(X))


def test_a_subclass_that_exists_only_here_goes_through_cloudpickle():
    class Local(wb.SMOTE):
        def twice(self):
            return 2 * self.k_neighbors

    assert pickle.loads(cloudpickle.dumps(Local(k_neighbors=3))).twice() == 6


@pytest.mark.parametrize("copied", COPIES[1:])
def test_an_estimator_may_refer_to_itself(copied):
    model = wb.WekaClassifier()
    model.me = model
    twin = copied(model)
    assert twin.me is twin


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_works(protocol, screening):
    curve = wb.metrics.breakeven([0, 1, 1], [0.1, 0.4, 0.8])
    assert pickle.loads(pickle.dumps((screening, curve), protocol)) == (screening, curve)


def test_what_was_cached_is_not_stored():
    data = wb.load("screening")
    profile = wb.profile(data)
    fresh = len(pickle.dumps(profile))
    str(profile), content_digest(data)
    assert len(pickle.dumps(profile)) == pytest.approx(fresh, abs=40)


def test_a_class_may_move_and_rename_its_fields(monkeypatch):
    @_pickling.pickled
    @dataclass
    class Column:
        title: str

    content = pickle.dumps(wb.load("screening").attributes[0])
    row = Kind("elsewhere.Column", "", name="title")
    row.cls = Column
    monkeypatch.setitem(KINDS, "attribute", row)
    monkeypatch.setattr(_pickling, "_kind_of", lambda cls: "attribute")
    assert pickle.loads(content) == Column("marker_a")


@pytest.mark.parametrize(
    "make",
    [lambda: wb.load("screening"), Pruned, lambda: wb.metrics.breakeven([0, 1], [0.1, 0.8])],
)
def test_a_newer_format_is_refused(make, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(_pickling, "FORMAT", FORMAT + 1)
        content = pickle.dumps(make())
    with pytest.raises(wb.InputError, match=f"format {FORMAT + 1}.*upgrade wekabridge"):
        pickle.loads(content)


def test_a_newer_kind_is_refused():
    content = pickle.dumps(wb.SMOTE()).replace(b"SMOTE", b"SMITE")
    with pytest.raises(wb.InputError, match=r"SMITE.*upgrade wekabridge"):
        pickle.loads(content)


def test_importing_wekabridge_loads_no_migration():
    code = "import sys; print(*[name for name in sys.modules if name.startswith('wekabridge.')])"
    assert in_child(code).stdout.split() == ["wekabridge._migrations"]


def test_a_module_that_never_existed_is_still_not_found():
    with pytest.raises(ModuleNotFoundError):
        import wekabridge.data._finding  # noqa: F401
