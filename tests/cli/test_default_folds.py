import pytest

import wekabridge as wb


def test_a_call_has_ten_folds_unless_others_are_asked_for():
    data = wb.load("iris")
    for result in (
        wb.evaluate("ZeroR", data),
        wb.compare(data, ["ZeroR"])["ZeroR"],
        wb.sweep("ZeroR", data, "threshold", [0.5]).evaluations[0.5],
    ):
        assert len(result.per_fold) == 10


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_so_has_a_command(command, cli):
    usual, ten, three = (
        cli(command, "iris", "--scheme", "J48", "--json", *flags).json
        for flags in ([], ["--folds", 10], ["--folds", 3])
    )
    assert usual == ten
    assert usual != three
