"""Files that a scheme's options name. On Windows, each path here holds a \\t, \\n and \\r."""

import os
from pathlib import Path

import pytest

import wekabridge as wb
from support import write
from wekabridge.jvm import _windows_paths

COSTLY = "CostSensitiveClassifier -M {} -W NaiveBayes"


@pytest.mark.parametrize("is_absolute", [True, False])
@pytest.mark.parametrize(
    ("folder", "scheme"),
    [
        ("año", COSTLY.format("-C {}")),
        ("año de datos - copia (2)", COSTLY.format('-C "{}"')),
        ("año", 'Vote -B "' + COSTLY.format("-C {}") + '"'),
        ("año de datos", 'Vote -B "' + COSTLY.format(r"-C \"{}\"") + '"'),
    ],
)
def test_a_path_works_as_it_is_typed(folder, scheme, is_absolute, tmp_path, credit):
    place = tmp_path / folder / "tests" / "new"
    place.mkdir(parents=True)
    path = write(place, "risk.cost", "2 2\n0 1\n5 0\n")
    if not is_absolute:
        if path.drive != Path.cwd().drive:
            pytest.skip("there is no relative path to another drive")
        path = os.path.relpath(path)
    expected = wb.evaluate(COSTLY.format('-cost-matrix "[0 1; 5 0]"'), credit, 2)
    result = wb.evaluate(scheme.format(path), credit, 2)
    assert (result.predictions.predicted == expected.predictions.predicted).all()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r'X -C "C:\temp\new one.cost" -W J48', 'X -C "C:/temp/new one.cost" -W J48'),
        (r'X -B "Y -C \"D:\a b\t.cost\" -M"', r'X -B "Y -C \"D:/a b/t.cost\" -M"'),
        (r'X -B "Y -C c:\t.cost -R \t"', r'X -B "Y -C c:/t.cost -R \t"'),
        (r'X -C "C:\\temp\\new one.cost"', None),
        (r'X -tokenizer "WordTokenizer -delimiters \" \\r\\n\\t.,;:\\\'\\\"()?!\""', None),
        (r'X -delimiters " \r\n\t" -E "a\d+"', None),
    ],
)
def test_only_paths_lose_their_backslashes(typed, read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "sep", "\\")
        rewritten = _windows_paths.with_forward_slashes(typed)
    assert rewritten == (read or typed)
