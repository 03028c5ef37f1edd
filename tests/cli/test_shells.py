"""What shells do differently: patterns, code pages, and output that goes nowhere."""

import os
import subprocess
import sys

import pytest

import wekabridge as wb
from support import blobs, write

PETS = "x,kind\n" + "".join(f"{i},{'niño' if i < 6 else '猫'}\n" for i in range(12))


def run_command(*words, cwd, stdout=subprocess.PIPE, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    return subprocess.run(
        [sys.executable, "-m", "wekabridge", *words],
        cwd=cwd,
        env=inherited | environment,
        stdout=stdout,
        stderr=subprocess.PIPE,
        timeout=180,
        check=False,
    )


def test_patterns_are_expanded_where_the_shell_left_them(cli, tmp_path):
    for seed, name in enumerate(["b1", "a1", "a[1]"]):
        wb.Dataset.from_arrays(*blobs((30 + seed, 15), seed=seed)).save(tmp_path / f"{name}.arff")
    options = ("--scheme", "OneR", "--folds", 2, "--json")
    named = cli("compare", "a1.arff", "b1.arff", *options)
    assert cli("compare", "?1.arff", *options).json == named.json
    for pattern, name in (("b*.arff", "b1"), ("a[1].arff", "a[1]")):
        assert cli("convert", pattern, "copy.arff").code == 0
        assert len(wb.load("copy.arff").y) == len(wb.load(f"{name}.arff").y)
    assert "must name one file, but matches 'a1.arff', 'b1.arff'" in cli("profile", "?1.arff").err
    assert "*.csv" in cli("compare", "*.csv").err


def test_only_the_names_of_inputs_are_patterns(cli, tmp_path):
    write(tmp_path, "5", "")
    write(tmp_path, "in.csv", "x,kind\n5,a\n*,b\n")
    assert cli("convert", "i*.csv", "out.arff", "--missing", "*").code == 0
    assert (tmp_path / "out.arff").read_text().split()[-2:] == ["5,a", "?,b"]
    assert cli("evaluate", "screening", "--scheme", "ZeroR", "--costs", "[0 1; 5 0]").code == 0


def test_redirected_output_keeps_every_label_under_a_legacy_code_page(cli, tmp_path):
    write(tmp_path, "pets.csv", PETS)
    assert cli("train", "pets.csv", "--out", "pets.wbm").code == 0
    assert cli("predict", "pets.wbm", "pets.csv", "--out", "saved.csv").code == 0
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = run_command("predict", "pets.wbm", "pets.csv", cwd=tmp_path, **legacy).stdout
    saved = (tmp_path / "saved.csv").read_text(encoding="utf-8-sig")
    assert "猫" in saved
    assert printed.decode().splitlines() == saved.splitlines()

    chosen = run_command("profile", "pets.csv", cwd=tmp_path, PYTHONIOENCODING="cp850")
    assert chosen.returncode == 0
    assert all(label in chosen.stdout.decode("cp850") for label in ("niño", r"\u732b"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", [["--version"], ["profile", "iris", "--json"]])
def test_a_full_output_ends_in_one_message(words, unbuffered, tmp_path):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        run = run_command(*words, cwd=tmp_path, stdout=full, PYTHONUNBUFFERED=unbuffered)
    message = b"error: Cannot write to standard output: No space left on device.\n"
    assert (run.returncode, run.stderr) == (1, message)


def test_a_reader_that_leaves_costs_no_file(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        run = run_command("profile", "iris", "--report", "r.html", cwd=tmp_path, stdout=pipe)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (0, b"Wrote r.html")
    assert (tmp_path / "r.html").exists()
