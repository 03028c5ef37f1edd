import io
import pickle
import zipfile

import numpy as np
import pytest

import wekabridge as wb
from wekabridge.data._dataset import content_digest, with_target
from wekabridge.data._partitions import partitions_of
from wekabridge.data._subsets import take_rows
from wekabridge.io._loading import display_name
from wekabridge.io._sources import data_sources, holds_data_sets

# The last row repeats the first, as rows of real sets do.
ROWS = [f"{i}.5, {i % 3}, {'yes' if i % 4 == 0 else 'no'}" for i in [*range(21), 0]]


def keel(rows, labels="yes, no"):
    return (
        f"@relation unknown\n@attribute x real [0.0, {len(rows)}]\n@attribute n integer [0, 2]\n"
        f"@attribute Class {{{labels}}}\n@inputs x, n\n@outputs Class\n@data\n" + "\n".join(rows)
    )


def other_rows(mark):
    return [f"{mark}{row}" for row in ROWS]


def fold_files(name="toy", partitioning="3", k=3, repeats=1, rows=ROWS):
    random, files = np.random.default_rng(k), {}
    for fold in range(k * repeats):
        test = np.roll(rows, fold // k).tolist()
        training = [row for i, row in enumerate(test) if i % k != fold % k]
        files[f"{name}-{partitioning}-{fold + 1}tra.dat"] = keel(random.permutation(training))
        files[f"{name}-{partitioning}-{fold + 1}tst.dat"] = keel(test[fold % k :: k])
    return files


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def within(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize(
    ("name", "k", "repeats"), [("10", 10, 1), ("5dobscv", 5, 1), ("5x2", 2, 5)]
)
@pytest.mark.parametrize("options", [{}, {"target": "n", "types": {"n": "nominal"}}])
def test_each_pair_is_its_two_files(tmp_path, name, k, repeats, options):
    data = wb.load(write(tmp_path, fold_files("a-1_vs_2-6", name, k, repeats)), **options)
    found = partitions_of(data)
    assert (data.relation, len(data), found.name) == ("a-1_vs_2-6", len(ROWS), name)
    assert len(found.pairs) == k * repeats
    for fold, pair in enumerate(found.pairs, 1):
        for role, table, rows in zip(
            ("tra", "tst"), (found.training, found.test), pair, strict=True
        ):
            file = wb.load(tmp_path / f"a-1_vs_2-6-{name}-{fold}{role}.dat", **options)
            assert (
                take_rows(table, rows).to_frame().values.tolist() == file.to_frame().values.tolist()
            )
            assert (table.attributes, table.target) == (data.attributes, file.target)
    assert (found.test == data) == (repeats == 1)


LAYOUTS = {
    "beside the whole": {**fold_files(), "toy.dat": keel(ROWS), "toy-names.txt": "notes"},
    "zip": {"toy-3-fold.zip": zipped(fold_files()), "toy.zip": zipped({"toy.dat": keel(ROWS)})},
    "unpacked too": {"toy-3-fold.zip": zipped(fold_files()), **within("toy-3-fold", fold_files())},
    "whole under another name": {**fold_files(), "plaything.dat": keel(ROWS[::-1])},
    "whole spelled otherwise": {**fold_files(), "t-oy.dat": keel(ROWS).replace(".5", ".50")},
    "renamed copy": {**within("a", fold_files()), "b.zip": zipped(fold_files("toy2"))},
    "litter": {**fold_files(), "._toy-3-1tra.dat": "\0", "__MACOSX/toy-3-1tra.dat": "\0"},
    "upper case": {"TOY.ZIP": zipped({n.upper(): text for n, text in fold_files().items()})},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("packed", [False, True])
def test_layouts_give_one_data_set(tmp_path, layout, packed):
    plain = wb.load(write(tmp_path / "plain", fold_files()))
    files = within("download", LAYOUTS[layout])
    write(tmp_path, {"download.zip": zipped(files)} if packed else files)
    place = tmp_path / ("download.zip" if packed else "download")
    assert holds_data_sets(place)
    (source,) = data_sources(place)
    for given in (place, source):
        data = wb.load(given)
        assert display_name(given, data).lower() == "toy"
        assert content_digest(data) == content_digest(plain)


@pytest.mark.parametrize("packed", [False, True])
def test_a_collection(tmp_path, packed):
    files = {
        **fold_files("a"),
        **fold_files("b", rows=other_rows(1)),
        "c/c-3-fold.zip": zipped(fold_files("c", rows=other_rows(2))),
        "d.csv": "x,y\n1,p\n5,q\n",
        "e.dat": keel(other_rows(3)),
        "results/table.csv": "not,data\n",
    }
    write(tmp_path, {"all.zip": zipped(files)} if packed else files)
    place = tmp_path / "all.zip" if packed else tmp_path
    loaded = {display_name(s, wb.load(s)): wb.load(s) for s in data_sources(place)}
    assert list(loaded) == list("abcde")
    assert [partitions_of(d) is not None for d in loaded.values()] == [True] * 3 + [False] * 2
    with pytest.raises(wb.InputError, match="holds 5 data sets"):
        wb.load(place)


def test_partitions_are_kept_but_never_stale(tmp_path):
    data = wb.load(write(tmp_path, fold_files()))
    for kept in (wb.load(data), wb.load(data, partitioning=3), pickle.loads(pickle.dumps(data))):
        assert partitions_of(kept).training == partitions_of(data).training
    assert partitions_of(take_rows(data, slice(5))) is None
    assert partitions_of(with_target(data, "n")) is None
    changed = partitions_of(wb.load(data, "n", types={"x": "ignore"}))
    assert (changed.training.target, len(changed.test.attributes)) == ("n", 2)
    assert take_rows(data, slice(None)) == data


def test_choosing_a_partitioning(tmp_path):
    write(tmp_path, fold_files() | fold_files("toy", "10", 10) | fold_files("toy", "2dobscv", 2))
    data = wb.load(tmp_path)
    assert partitions_of(data).name == "3"
    assert any("'10', '2dobscv'" in note for note in wb.evaluate("ZeroR", data).notes)
    assert len(partitions_of(wb.load(tmp_path, partitioning=10)).pairs) == 10
    for source, message in [(tmp_path, "only '3'"), (data, "load its"), ("iris", "no partition")]:
        with pytest.raises(wb.InputError, match=message):
            wb.load(source, partitioning="5x2")


def test_labels_and_strings_meet_by_text(tmp_path):
    files = {n: t.replace("x real", "x string %") for n, t in fold_files().items()}
    files["toy-3-2tst.dat"] = files["toy-3-2tst.dat"].replace("{yes, no}", "{no, yes}")
    data = wb.load(write(tmp_path, files))
    expected = [row.split(", ") for fold in range(3) for row in ROWS[fold::3]]
    assert list(data.y) == [row[2] for row in expected]
    assert list(data.X["x"]) == [row[0] for row in expected]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"2tst": keel(ROWS[1::3], "yes, no, maybe")}, "2tst.dat disagree.*'maybe'"),
        ({"2tst": keel(ROWS[1::3]).replace("integer [0, 2]", "{0,1,2}")}, "'n' is numeric"),
        ({"2tst": keel(ROWS[1::3]).replace(" x", " z")}, "column 'x', 'z'"),
        ({"2tst": None}, "2tra.dat lacks its test file"),
        ({"3tra": None, "3tst": None}, "Fold 3 of 3 is missing"),
        ({"4tra": keel(ROWS)}, "folds 1 to 3"),
        ({"2tst": keel([])}, "no rows"),
        ({"2tra": keel(ROWS)}, "7 of the 7 rows of .*2tst.dat are also in its training"),
        ({"2tra": keel([*ROWS[::3], *ROWS[2::3], ROWS[1]])}, "1 of the 7 rows"),
    ],
)
def test_broken_partitions_are_refused(tmp_path, changes, message):
    files = fold_files() | {f"toy-3-{name}.dat": text for name, text in changes.items()}
    with pytest.raises(wb.InputError, match=message):
        wb.load(write(tmp_path, {name: text for name, text in files.items() if text}))


def test_rows_of_a_folds_test_file_are_left_out_of_its_training(tmp_path):
    write(tmp_path, fold_files() | {"toy-3-2tst.dat": keel(ROWS[1:8])})
    found = partitions_of(wb.load(tmp_path))
    # The third fold is sound, and the first is tested on the one row that is a true duplicate.
    assert [len(training) for training, _ in found.pairs] == [14, 15 - 4, 15]
    training, test = found.pairs[1]
    assert not set(found.training.values[training, 0]) & set(found.test.values[test, 0])
    assert sum("4 in fold 2" in note for note in wb.evaluate("ZeroR", tmp_path).notes) == 1
    assert len(partitions_of(wb.load(tmp_path, as_is=True)).pairs[1][0]) == 15


def test_whole_files_with_a_folder_or_zip_each_are_found(tmp_path):
    files = {
        "one/one.dat": keel(ROWS),
        "one.zip": zipped({"one.dat": keel(ROWS)}),
        "two/twoImb.dat": keel(other_rows(2)),
        "three.zip": zipped({"three.dat": keel(other_rows(3)), "three-names.txt": "notes"}),
        "logs/times.dat": "1 2 3",
    }
    sources = data_sources(write(tmp_path, files))
    assert [display_name(each, wb.load(each)) for each in sources] == ["one", "three", "twoImb"]


def test_keel_may_lack_the_blank_after_a_keyword(tmp_path):
    write(tmp_path, {"a.dat": keel(ROWS), "b.dat": keel(ROWS).replace("@attribute ", "@attribute")})
    assert wb.load(tmp_path / "b.dat") == wb.load(tmp_path / "a.dat")


def test_two_different_files_for_a_fold_are_refused(tmp_path):
    with pytest.raises(wb.InputError, match="same fold"):
        wb.load(write(tmp_path, fold_files() | {"old/toy-3-1tst.dat": keel(ROWS)}))


def test_bad_zips_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("wekabridge.io._limits._ALWAYS_ALLOWED_BYTES", 1 << 20)
    whole = deep = zipped(fold_files())
    for _ in range(17):
        deep = zipped({"in.zip": deep})
    part = zipped({"toy-3-1tra.dat": " " * 600_000})
    for content, message in [
        (whole[:-40], "not a whole"),
        (whole[:60] + bytes(20) + whole[80:], "not a whole"),
        (zipped({"a.zip": part, "b.zip": part}), "inflates"),
        (deep, "16 deep"),
    ]:
        with pytest.raises(wb.InputError, match=message):
            wb.load(write(tmp_path, {"toy.zip": content}) / "toy.zip")
