"""A study writes only in its folder, whatever its schemes are told."""

import pytest

import wekabridge as wb
from support import lenient, write

pytestmark = lenient

WORDS = 'FilteredClassifier -F "StringToWordVector -dictionary {}" -W NaiveBayes'


def study_of(scheme, folder):
    folder.mkdir(exist_ok=True)
    text = f"data = 'mail'\n[schemes]\na = '''{scheme}'''\n[design]\nfolds = 2\n"
    return write(folder, "s.toml", text)


@pytest.mark.parametrize("path", ["{}/notes.txt", "{}/study/../notes.txt", "notes.txt"])
@pytest.mark.parametrize(
    "scheme",
    [
        WORDS,
        'Bagging -W FilteredClassifier -- -F "StringToWordVector -dictionary {}" -W ZeroR',
        r'Vote -B "FilteredClassifier -F \"StringToWordVector -dictionary {}\" -W ZeroR"',
        r'FilteredClassifier -F "MultiFilter -F \"StringToWordVector -dictionary {}\"" -W ZeroR',
        'AttributeSelectedClassifier -E "ClassifierSubsetEval -H {}"',
    ],
)
def test_a_file_elsewhere_is_refused_before_any_work(scheme, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "notes.txt", "mine")
    study = study_of(scheme.format(path.format(tmp_path.as_posix())), tmp_path / "study")
    with pytest.raises(wb.InputError, match="only in its own folder"):
        wb.run_study(study)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_scheme_cannot_replace_the_study(tmp_path):
    with pytest.raises(wb.InputError, match="needs for something else"):
        wb.run_study(study_of(WORDS.format((tmp_path / "s.toml").as_posix()), tmp_path))


def test_a_file_in_the_folder_is_written_and_stop_words_are_read_from_anywhere(tmp_path):
    write(tmp_path, "stop.txt", "the\n")
    words, stop = (tmp_path / "study/words.txt"), (tmp_path / "stop.txt").as_posix()
    options = rf"{words.as_posix()} -stopwords-handler \"WordsFromFile -stopwords {stop}\""
    assert wb.run_study(study_of(WORDS.format(options), words.parent)).ok
    assert words.stat().st_size


def test_no_scheme_names_a_file_by_default():
    from wekabridge.jvm import Scheme, build, files_named_in, scheme_names

    names = [*scheme_names("classifier"), *scheme_names("filter")]
    assert {name: found for name in names if (found := files_named_in(build(Scheme(name))))} == {}
