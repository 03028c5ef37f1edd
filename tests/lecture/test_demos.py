"""Everything that needs the whole course is in this file, so that it runs once."""

import html
import json
import os
import re
import shlex
import string
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import CLIPPED, assert_close, blobs, java_program, lenient, outside_jar, posix_only
from wekabridge import lecture, report
from wekabridge.checks._replay.result_text import parse_result
from wekabridge.checks._replay.values import checked_values
from wekabridge.io._samples import wrapper_jars
from wekabridge.jvm._catalogue import OUR_SMOTE, PACKAGE_SMOTE
from wekabridge.lecture import _course, _lab, _wording

REMEDIES = "positive-only adaboost costs vote infogain tree sampling smote learning-curve".split()


@pytest.fixture(scope="module")
def course():
    return lecture.give("all", "en", None, None)


@pytest.fixture(scope="module")
def lessons(course):
    return {lesson.name: lesson for lesson in course.lessons}


def only(course, *names, language="en"):
    kept = [lesson for lesson in course.lessons if lesson.name in names]
    return replace(course, lessons=kept, language=language)


def test_the_values(lessons):
    assert (lessons["accuracy"].facts["accuracy"], lessons["accuracy"].facts["recall"]) == (0.95, 0)
    # "More Data Mining with Weka" has all but 700, which is refusing the 700 good customers.
    assert [row[-1] for row in lessons["costs"].tables[0].rows] == "1500 700 1027 770 658".split()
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


def test_the_sliders_name_the_class_as_the_data_does(lessons):
    for lesson in lessons.values():
        assert {result.positive for result in lesson.results.values()} <= {lesson.positive}


def test_a_remedy_must_beat_its_fair_rival(lessons):
    """The vote beats its average member, and costs and SMOTE beat plain J48. That is not enough."""
    assert lessons["vote"].facts["voted"] > lessons["vote"].facts["mean"] + 0.1
    verdicts = {name: lessons[name].verdicts[0] for name in ("adaboost", "vote", "costs", "smote")}
    assert verdicts == {
        "adaboost": "holds",
        "vote": "fails",
        "costs": "trivial",
        "smote": "threshold",
    }


@lenient
def test_on_noise_no_remedy_is_said_to_help(cli):
    draw = np.random.default_rng(5)
    table = pd.DataFrame(draw.standard_normal((300, 4)).round(3)).add_prefix("x")
    table.assign(y=draw.choice(["yes", "no"], 300, p=[0.1, 0.9])).to_csv("noise.csv", index=False)
    source = lecture.Source("noise.csv", wb.load("noise.csv"))
    given = lecture.give("all", "en", source, None)
    verdicts = {lesson.name: list(lesson.verdicts) for lesson in given.lessons}
    assert [name for name in [*REMEDIES, "roc", "disjuncts"] if verdicts[name] != ["fails"]] == []
    text = report.plain_text(given, None) + "".join(t.say("answer") for t in given.tellings)
    assert "cannot run" not in text
    assert not re.search(r"\bnan\b|\bhelps?:", text)


def test_a_demo_that_does_not_suit_the_data_is_passed_over(course):
    unsuited = replace(course.lessons[1], holds=None, facts={"reason": "too few rows"})
    given = replace(course, lessons=[course.lessons[0], unsuited])
    for document in (lecture.slides_of(given), lecture.notebook_of(given), given.__document__("")):
        assert "This demo cannot run on “screening”: too few rows" in str(document.blocks)


def test_both_languages_are_complete(course):
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(str(text)) if name}

    for name in ["course", *_course.DEMOS]:
        spanish, english = (_wording.words(language)[name] for language in ("es", "en"))
        assert {key: blanks(text) for key, text in spanish.items()} == {
            key: blanks(text) for key, text in english.items()
        }
    spanish = replace(course, language="es")
    text = report.plain_text(spanish, None)
    for word in ("instancias", "atributos", "mayoritaria", "disyunciones", "a costa de", "«bad»"):
        assert word in text
    assert not re.search("filas|exhaustividad|disjuntos", text, re.IGNORECASE)
    for given in (course, spanish):
        assert len(list(_lab._answers(given))) > len(list(_course.DEMOS)) * 4


def test_the_course_opens_with_what_it_teaches_and_one_demo_with_its_finding(course):
    first, second, *_ = course.__document__("text").blocks
    assert first.text.startswith("This course teaches")
    assert "Pablo Bermejo" in second.text
    assert not re.search("slip|claim", report.plain_text(course))
    opening = only(course, "accuracy").__document__("page").blocks[0]
    assert opening.text.startswith("ZeroR has an accuracy of 95.0%")


def test_the_command_writes_everything_in_spanish(cli, tmp_path):
    files = ["--plot", "p.svg", "--report", "r.html", "--slides", "s.html", "--notebook", "n.ipynb"]
    assert "Recall  Tasa de FP" in cli("demo", "roc", "--lang", "es", *files).out
    for name in files[1::2]:
        assert "tasa de falsos positivos" in (tmp_path / name).read_text("utf-8").lower()
    assert "must end in .ipynb" in cli("demo", "all", "--notebook", "n.txt").err
    assert "--seed has no effect" in cli("demo", "imbalance", "--seed", 2).err


def test_the_long_page_has_contents_and_folds(course, opened, tmp_path):
    report.save_report(only(course, "imbalance", "roc", language="es"), path := tmp_path / "p.html")
    page = opened(path, viewport={"width": 375, "height": 700})
    page.click("nav >> text=La curva ROC")
    assert page.url.endswith("#roc")
    assert 0 <= round(page.locator("#roc").bounding_box()["y"]) < 100
    code = page.locator("pre", has_text="print(result.per_class)")
    assert not code.is_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert code.is_visible()
    assert page.evaluate(CLIPPED) == []
    page.click("text=↑ Índice")
    assert 0 <= round(page.locator("nav").bounding_box()["y"]) < 100


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_slide_fits_a_projector(language, course, opened, tmp_path, monkeypatch):
    if language == "en":  # a plot's place is the same whatever it shows, so they are drawn once
        monkeypatch.setattr("wekabridge.report._html._image", lambda plot: "data:,")
    slides = lecture.slides_of(replace(course, language=language))
    report.save_slides(slides, path := tmp_path / "slides.html")
    page = opened(path, viewport={"width": 1280, "height": 720})
    faults = page.evaluate("""() => [...document.querySelectorAll('.slide')].flatMap(() => {
        const slide = document.querySelector('.current');
        slide.querySelector('[name=list]')?.click();
        for (const round of slide.querySelectorAll('.stepper input')) {
            round.value = 2;  // boosting has more to say of this one
            round.dispatchEvent(new Event('input', {bubbles: true}));
        }
        const sizes = [...slide.querySelectorAll('p, li, td, pre')].filter(e => e.offsetWidth)
            .map(e => parseFloat(getComputedStyle(e).fontSize));
        const fits = [slide, ...slide.querySelectorAll('.table')].every(
            e => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1);
        const isFine = fits && slide.offsetHeight <= 720 && Math.min(...sizes) >= 18;
        slide.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
        return isFine ? [] : [slide.id + ' ' + slide.firstElementChild.textContent];
    })""")
    assert faults == []
    assert page.inner_text(".pager output") == f"{len(slides.blocks)} / {len(slides.blocks)}"


@pytest.mark.parametrize("language", ["en", "es"])
def test_nothing_is_told_twice(language, course):
    given = replace(course, language=language)
    slides = lecture.slides_of(given).blocks
    contents = [
        str([summary_of(block) for block in slide.blocks])
        for slide in slides
        if not isinstance(slide.blocks[0], report.Plot | report.Stepper)
    ]
    assert len(set(contents)) == len(contents)
    for whole in (slides, given.__document__("page").blocks, list(_lab._worksheet(given))):
        text = str(whole)
        for step in map(given.say, ("convert", "open", "test_mode", "paste", "plugin")):
            assert text.count(step) == 1, step
        assert all(run.configuration.replace("\\", "\\\\") in text for run in runs_of(course))
    assert "Open file" in report.plain_text(only(course, "f-measure"), None)


def test_the_steps_name_the_class_only_where_weka_would_take_another(course):
    data = wb.load("credit-g", target="own_telephone")
    (telling,) = lecture.give("roc", "en", lecture.Source("mine", data), None).tellings
    assert "choose “own_telephone”" in telling.task.text
    assert "above Start" not in only(course, "roc").tellings[0].task.text


def summary_of(block):
    if isinstance(block, report.Sliders):
        return {name: each.rows.scores.sum(axis=0) for name, each in block.results.items()}
    return block


def runs_of(course):
    return [run for lesson in course.lessons for run in lesson.runs]


def test_the_notebook_runs_and_every_cell_shows_something(course, tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.delenv("MPLBACKEND")
    report.save_notebook(lecture.notebook_of(course), tmp_path / "course.ipynb")
    nbformat.validate(notebook := nbformat.read(tmp_path / "course.ipynb", 4))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    _, *cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shown = [
        {k: v for out in cell.outputs for k, v in out.get("data", {}).items()} for cell in cells
    ]
    tables = dict(zip(_course.DEMOS, (each["text/plain"] for each in shown[::2]), strict=True))
    assert re.search(r"Reweighting +658", tables["costs"])
    assert all("image/png" in each for each in shown[1::2])


def test_a_notebook_finds_the_users_file_and_keeps_labels_as_text(cli, tmp_path):
    import nbformat

    X, y = blobs()
    rows = wb.Dataset.from_arrays(X, np.where(y == "c1", "<b>$x$</b>", "other")).to_frame()
    rows.to_csv("mine.csv", index=False)
    run = cli("demo", "roc", "--data", "mine.csv", "--notebook", "n.ipynb", "--json")
    sources = "\n".join(cell.source for cell in nbformat.read("n.ipynb", 4).cells)
    assert f"wb.load({str(tmp_path / 'mine.csv')!r})" in sources
    assert r"“\<b\><span>$</span>x<span>$</span>\</b\>”" in sources
    exec(run.json[0]["python"], {"print": (printed := []).append})
    assert printed[0].support["<b>$x$</b>"] == 15


def in_explorer(jobs, folder, *more_jars):
    jars = [*sorted(wrapper_jars().glob("*.jar")), *more_jars]
    script = Path(__file__).with_name("explorer.py")
    child = subprocess.run(
        [sys.executable, script, os.pathsep.join(map(str, jars))],
        input=json.dumps(jobs),
        cwd=folder,
        env={**os.environ, "JAVA_HOME": str(java_program().parents[1]), "WEKA_HOME": str(folder)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout.splitlines()[-1])


def printed_values(text, positive):
    row = re.search(rf"^ +((?:[\d.?-]+ +){{8}}){re.escape(positive)}$", text, re.MULTILINE)[1]
    _, _, precision, recall, f1, _, area, _ = row.split()
    correct = re.search(r"Correctly Classified Instances +(\S+)", text)[1]
    return [correct, precision, recall, f1, area, *re.findall(r"Total Cost +(\S+)", text)]


def assert_weka_gives_what_is_promised(course, cli, is_chosen, *jars, smote=PACKAGE_SMOTE):
    promised = {}
    for lesson in course.lessons:
        if not os.path.exists(lesson.source.arff):
            assert cli(*shlex.split(lesson.source.conversion)[1:]).code == 0
        for run in filter(is_chosen, lesson.runs):
            lines = (run.configuration, run.filter_configuration)
            lines = (line.replace(PACKAGE_SMOTE, smote) for line in lines)
            job = (lesson.source.arff, lesson.source.data.target, *lines, run.costs)
            promised.setdefault(job, []).append((lesson.positive, [*run.expected.values()]))
    keys = ("file", "target", "classifier", "filter", "costs")
    jobs = [dict(zip(keys, job, strict=True)) for job in promised]
    for job, text in zip(promised, in_explorer(jobs, Path.cwd(), *jars), strict=True):
        for positive, values in promised[job]:
            assert printed_values(text, positive) == values, job
    return len(jobs)


def test_stock_weka_gives_the_values_promised_for_the_explorer(course, cli):
    assert assert_weka_gives_what_is_promised(course, cli, lambda run: not run.needs) >= 19


def test_so_does_weka_with_our_plugin(course, cli):
    """Our SMOTE stands in for the official package, which the next test fetches."""
    cli("plugin", "plugin.zip")
    with zipfile.ZipFile("plugin.zip") as package:
        jar = package.extract("wekabridge.jar")
    count = assert_weka_gives_what_is_promised(course, cli, lambda r: r.needs, jar, smote=OUR_SMOTE)
    assert count == 6
    for alone in (only(course, name) for name in _course.DEMOS):
        lines, steps = str(alone.tellings[0].configurations), str(alone.getting_ready)
        assert ("wekabridge.filters" in lines) == ("wekabridge plugin" in steps)
        assert (PACKAGE_SMOTE in lines) == ("install the package SMOTE" in steps)
        assert OUR_SMOTE not in lines


def test_so_does_weka_with_the_official_smote(course, cli):
    jar = outside_jar("SMOTE:1.0.3")
    assert assert_weka_gives_what_is_promised(course, cli, lambda r: "package" in r.needs, jar) == 4


def test_a_lab_gives_each_student_their_own_numbers_which_replay_checks(cli, tmp_path):
    def texts(name, pattern):
        page = (tmp_path / "lab" / name).read_text(encoding="utf-8")
        return [html.unescape(text) for text in re.findall(pattern, page)]

    for seed in (7, 8):
        assert cli("demo", "costs", "--lab", "lab", "--seed", seed).code == 0
    first = (tmp_path / "lab" / "credit-g-lab7.arff").read_bytes()
    cli("demo", "infogain", "--lab", "again", "--seed", 7)
    assert (tmp_path / "again" / "credit-g-lab7.arff").read_bytes() == first

    check, *lines = texts("worksheet-7.html", "<pre>(.*?)</pre>")
    job = {"file": "credit-g-lab7.arff", "target": "class", "costs": "[0 1; 5 0]"}
    outputs = in_explorer([job | {"classifier": line} for line in lines], tmp_path / "lab")
    numbers = '<td data-title="[^"]*">(.*?)</td>'
    answers = texts("answers-7.html", numbers)
    assert answers == [value for text in outputs for value in printed_values(text, "bad")]
    assert answers != texts("answers-8.html", numbers)
    assert set(texts("worksheet-7.html", numbers)) == {"_____"}
    (missed,) = re.findall(r"(\d+) +\d+ \| +b = bad", outputs[2])
    assert texts("answers-7.html", r"J48 costs 5 × (\d+)") == [missed]

    os.chdir("lab")
    Path("result.txt").write_text(outputs[-1], encoding="utf-8")
    assert cli(*shlex.split(check)[1:]).code == 0
    assert cli("replay", "result.txt", "credit-g-lab8.arff").code != 0
    assert "Cannot make the folder" in cli("demo", "roc", "--lab", "result.txt").err


def test_the_explorers_ranking_is_the_one_promised_and_replays(course, cli, tmp_path):
    (telling,) = only(course, "infogain").tellings
    source, (*_, filtered), (_, evaluator, search) = (
        telling.lesson.source,
        *telling.configurations[1:],
    )
    cli(*shlex.split(source.conversion)[1:])
    job = {"file": source.arff, "target": "class"}
    jobs = [
        job | {"classifier": filtered.text},
        job | {"evaluator": evaluator.text, "search": search.text},
    ]
    for text in in_explorer(jobs, tmp_path):
        Path("result.txt").write_text(text, encoding="utf-8")
        assert cli("replay", "result.txt", source.arff).code == 0
    ranked = re.findall(r"^ *(\S+) +\d+ (\w+)$", text.partition("Ranked")[2], re.MULTILINE)
    assert [(merit, name) for _, name, merit in telling.expected[-1].rows] == ranked[:3]
    Path("result.txt").write_text(text.replace(ranked[0][0], "0.5"), encoding="utf-8")
    assert cli("replay", "result.txt", source.arff).code == 1


@posix_only
def test_the_shell_lines_give_the_same_results(lessons, tmp_path):
    """One run with costs, and one on resampled rows. The others differ only in their scheme."""
    chosen = [replace(lessons[name], runs=lessons[name].runs[-1:]) for name in ("costs", "leak")]
    folders = [java_program().parent, Path(sys.executable).parent, os.environ["PATH"]]
    environment = {
        **os.environ,
        "PATH": os.pathsep.join(map(str, folders)),
        "WEKA_HOME": str(tmp_path),
        "JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    for lesson in chosen:
        command = ["sh", "-ec", lesson.script]
        text = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        (section,) = parse_result(text).sections
        assert len(section.printed_values) >= 38
        assert all(each.matches for each in checked_values(section, lesson.runs[0].result, []))
    ranking = replace(lessons["infogain"], runs=lessons["infogain"].runs[:1]).script.splitlines()
    command = ["sh", "-ec", f"{ranking[0]}\n{ranking[-1]}"]
    text = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert wb.replay(text, "credit-g").ok


@lenient
def test_smote_is_shown_with_many_classes_and_with_rows_that_have_none():
    X, y = blobs((60, 20, 10))
    data = wb.Dataset.from_arrays(X, pd.Categorical([None, *y[1:]]))
    (lesson,) = lecture.give("smote", "en", lecture.Source("mine", data), "c1").lessons
    assert "ClassSubsample" in lesson.results["SMOTE + under-sampling"].scheme
