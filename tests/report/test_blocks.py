"""The blocks of a document, in a terminal and on a page."""

import pytest

from wekabridge import report
from wekabridge.report import Answer, Code, Document, Extended, Folded, Paragraph, Table
from wekabridge.report._document import model_name

TABLE = Table(["Model", "F"], [["J48", "0.4"], ["Vote", "0.6"]], title="Scores", winners=[1])


@pytest.fixture
def page_of(tmp_path):
    def page(*blocks):
        report.save_report(Document("A title", list(blocks)), tmp_path / "page.html")
        return (tmp_path / "page.html").read_text(encoding="utf-8").partition("<body>")[2]

    return page


def test_the_answer_stays_first_and_its_command_is_not_wrapped():
    command = "wekabridge train " + "long " * 30 + "name"
    result = Extended(Document("", [Answer("Use Vote.", command)]), before=[Code("A tree")])
    lines = report.plain_text(result, 40).splitlines()
    assert lines[0] == "Use Vote."
    assert command in map(str.strip, lines)


def test_a_table_has_its_title_above_and_a_pointer_at_its_winner(page_of):
    lines = report.plain_text(Document("", [TABLE])).splitlines()
    assert lines[0] == "Scores"
    assert [line.split()[1] for line in lines if line.startswith(">")] == ["Vote"]
    before, _, after = page_of(TABLE).partition('class="winner"')
    assert before.index("Scores") < before.index("J48")
    assert "Vote" in after


def test_folded_detail_is_on_the_page_alone(page_of):
    folded = Folded("More", [Paragraph("Seed 1")])
    assert not report.plain_text(Document("", [folded]))
    assert "Seed 1" in page_of(folded).partition("<details")[2]


def test_only_our_commands_become_code(page_of):
    page = page_of(Paragraph("The columns `a` and b` and <i> leak. Try `wekabridge choose`."))
    assert "The columns `a` and b` and &lt;i&gt; leak. Try <code>wekabridge choose</code>." in page


def test_a_member_behind_filters_goes_by_the_name_of_its_learner():
    filtered = "weka.classifiers.meta.FilteredClassifier -F weka.filters.AllFilter -W"
    members = f'-B "{filtered} weka.classifiers.trees.J48" -B weka.classifiers.lazy.IBk'
    assert model_name(f"weka.classifiers.meta.Vote {members}") == "Vote of J48 and IBk"
