"""KEEL's partitions as a test design."""

import zipfile

import numpy as np
from sklearn.model_selection import (
    KFold,
)

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    blobs,
    lenient,
    needs_reference,
    write,
)
from wekabridge.data import take_rows


def keel_folder(folder, name, folds=3, seed=0):
    X, y = blobs((45, 15), seed=seed)
    head = f"@relation {name}\n" + "".join(f"@attribute x{i} real [-9, 9]\n" for i in range(3))
    head += "@attribute y {c0, c1}\n@inputs x0, x1, x2\n@outputs y\n@data\n"
    lines = np.array([", ".join([*map(str, row), label]) for row, label in zip(X, y, strict=True)])
    (folder / name).mkdir(exist_ok=True, parents=True)
    for fold, pair in enumerate(KFold(folds, shuffle=True, random_state=seed).split(X), 1):
        for side, rows in zip(("tra", "tst"), pair, strict=True):
            write(
                folder / name,
                f"{name}-{folds}-{fold}{side}.dat",
                head + "\n".join(lines[rows[::-1]]),
            )
    return folder / name


def test_keels_partitions_are_one_data_set_with_its_own_folds(tmp_path):
    folder = keel_folder(tmp_path, "one")
    result = wb.compare(folder, base="RandomTree")
    assert (result.datasets, "the official 3-fold partitions" in str(result)) == (["one"], True)
    for name in result.schemes:
        found = result[name]
        assert wb.crosscheck(found, rerun=True).ok
        for fold, scheme in enumerate(found.schemes):
            training, test = (folder / f"one-3-{fold + 1}{side}.dat" for side in ("tra", "tst"))
            expected = wb.evaluate(scheme, training, test=test).predictions.scores
            assert_close(found.predictions.scores[found.predictions.folds == fold], expected, 0)
    assert wb.evaluate("J48", folder, folds=2).test_mode == "2-fold cross-validation, seed 1"


@needs_reference
@lenient
def test_each_official_fold_of_keels_sets_equals_its_pair_of_files():
    folders = sorted(path for path in (REFERENCE / "keel-folds").iterdir() if path.is_dir())
    result = wb.compare(REFERENCE / "keel-folds")
    assert (len(result.datasets), len(result.schemes), result.ok) == (22, 6, True)
    for folder in folders:
        for fold in range(5):
            training, test = (
                wb.load(next(folder.glob(f"*-5-{fold + 1}{side}.dat"))) for side in ("tra", "tst")
            )
            if (folder.name, fold) == ("abalone9-18", 0):  # its two files share 117 rows
                tested = set(map(tuple, test.values))
                training = take_rows(training, [tuple(r) not in tested for r in training.values])
            for name in result.schemes:
                found = result[folder.name, name]
                expected = wb.evaluate(found.schemes[fold], training, test=test).predictions.scores
                assert_close(found.predictions.scores[found.predictions.folds == fold], expected, 0)


@lenient
def test_a_collection_of_partitions_runs_in_worker_processes(tmp_path, cli):
    for folds in (3, 4):
        keel_folder(tmp_path / "all", "a", folds)
        with zipfile.ZipFile(tmp_path / "all" / "b.zip", "a") as archive:
            for path in keel_folder(tmp_path, "b", folds, seed=1).glob(f"b-{folds}-*"):
                archive.write(path, path.name)
    run = cli(
        "compare",
        "all",
        "--scheme=J48",
        "--scheme=OneR",
        "--partitioning=4",
        "--processes",
        "--json",
    )
    here = wb.compare("all", ["J48", "OneR"], partitioning="4")
    assert_close([row["mae"] for row in run.json["per_fold"]], here.per_fold.mae, 0)
    assert (len(here.per_fold), "official 4-fold partitions" in str(here)) == (16, True)


@lenient
def test_json_names_the_design(tmp_path, cli):
    folder = keel_folder(tmp_path, "one")
    expected = "the official 3-fold partitions"
    assert cli("compare", folder, "--scheme=OneR", "--json").json["test_modes"] == {"one": expected}
    swept = cli("sweep", folder, "--scheme=OneR", "--vary=B=2,6", "--json")
    assert swept.json["test_mode"] == expected
