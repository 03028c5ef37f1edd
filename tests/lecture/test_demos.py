import os
import string
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import wekabridge as wb
from support import assert_close, blobs, java_program, lenient, posix_only
from wekabridge.experiments._replay.figures import checked_figures
from wekabridge.experiments._replay.result_text import parse_result
from wekabridge.lecture import _course
from wekabridge.report._output import plain_text


@pytest.fixture(scope="module")
def lessons():
    return {lesson.name: lesson for lesson in _course.give("all", "en", None, None)}


def test_the_figures(lessons):
    assert (lessons["accuracy"].facts["accuracy"], lessons["accuracy"].facts["recall"]) == (0.95, 0)
    assert [row[-1] for row in lessons["costs"].tables[0].rows] == ["1500", "1027", "770", "658"]
    assert [row[2:] for row in lessons["imbalance"].tables[0].rows[:2]] == [
        ["1:1.0", "(50:50)", "(50.0, 0.0)"],
        ["1:19.0", "(50:950)", "(500.0, 450.0)"],
    ]
    assert (
        lessons["precision-recall"].facts["precision"],
        lessons["disjuncts"].facts["parts"],
        lessons["smote"].facts["added"],
    ) == (0.05, 4, 100)
    assert_close(lessons["auc"].facts["share"], lessons["auc"].facts["area"], 0.003)
    assert all(lesson.plots and lesson.ok for lesson in lessons.values())
    # On credit-g, the best three columns lose both precision and recall.
    assert [name for name, lesson in lessons.items() if not lesson.holds] == ["infogain"]


@pytest.mark.parametrize(
    ("language", "slip"), [("en", "A slip in the lecture"), ("es", "Un desliz de la lección")]
)
def test_both_languages_are_complete(language, slip, lessons):
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(str(text)) if name}

    assert plain_text(_course.handout(list(lessons.values()), language)).count(slip) == 3
    for name in ["course", *_course.DEMOS]:
        own, english = _course.words(language)[name], _course.words("en")[name]
        assert {key: blanks(text) for key, text in own.items()} == {
            key: blanks(text) for key, text in english.items()
        }


def test_a_page_opens_with_what_the_demos_found(lessons):
    def opening(*given):
        return _course.handout(list(given), "en").__document__("page").blocks[0].text

    assert opening(lessons["accuracy"]).startswith("ZeroR has an accuracy of 95.0%")
    assert opening(*lessons.values()) == (
        "The lecture's claim holds in 15 of the 16 demos. "
        "It does not hold in “Selecting columns by information gain”."
    )
    unsuited = replace(lessons["vote"], holds=None, facts={"reason": "too few rows"})
    assert opening(lessons["roc"], unsuited) == (
        "The lecture's claim holds in 1 of the 2 demos. The data does not suit “Vote”."
    )


def test_spanish_reaches_the_tables_and_plots(cli, tmp_path):
    run = cli("demo", "roc", "--lang", "es", "--plot", "roc.svg")
    assert "Exhaustividad  Tasa de FP" in run.out
    assert "Tasa de falsos positivos" in (tmp_path / "roc.svg").read_text(encoding="utf-8")


@lenient
def test_the_python_that_is_shown_runs(lessons):
    found = {}
    for name, lesson in lessons.items():
        exec(lesson.code, scope := {})
        found[name] = scope["found"]
    assert found["costs"]["Reweighting"].total_cost == 658


@posix_only
def test_wekas_command_lines_give_the_demos_figures(lessons, tmp_path):
    commands = {
        line: result for lesson in lessons.values() for line, result in lesson.commands.items()
    }
    printed = [
        line
        for lesson in lessons.values()
        if lesson.commands
        for line in lesson.script.splitlines()
    ]
    script = "\n".join(
        f"{line}\necho NEXT" if line in commands else line for line in dict.fromkeys(printed)
    )
    path = os.pathsep.join(
        [str(java_program().parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    environment = {
        **os.environ,
        "PATH": path,
        "WEKA_HOME": str(tmp_path),
        "JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    output = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert len(commands) >= 20
    for (line, result), text in zip(commands.items(), output.split("NEXT\n")[:-1], strict=True):
        (section,) = parse_result(text).sections
        assert len(section.figures) >= 38
        assert [c.printed for c in checked_figures(section, result, []) if not c.matches] == [], (
            line
        )


def test_claims_that_fail_on_the_users_data_are_said_to(cli):
    wb.Dataset.from_arrays(*blobs((40, 40, 40))).save("mine.csv")
    run = cli("demo", "all", "--data", "mine.csv", "--report", "demo.html")
    assert run.code == 0
    assert "the lecture's premise does not hold" in run.out
    assert "No disjuncts show" in run.out
    assert "cannot run" not in run.out
