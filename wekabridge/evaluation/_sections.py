"""The sections that the documents of several results share. ``page`` asks for the full form."""

from __future__ import annotations

import platform
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from wekabridge._version import __version__
from wekabridge.evaluation._agreement import Agreement
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._task import Task
from wekabridge.jvm import describe_runtime
from wekabridge.report import Block, Code, Folded, Heading, Paragraph, Sliders


def closing_blocks(
    runs: Mapping[str, Run],
    notes: Iterable[str],
    task: Task | None,
    *,
    page: bool,
    sliders: Sliders | None = None,
    agreement: Agreement | None = None,
) -> Iterator[Block]:
    """How a report ends: sliders, notes, the data, the check against Weka, and how to repeat it.

    ``sliders`` and ``agreement`` are by default those of all the runs.
    """
    agreement = agreement or Agreement.total(run.agreement for run in runs.values())
    yield from slider_blocks(sliders or sliders_for(runs), page=page)
    yield from note_blocks(notes, page=page)
    if page and (data := data_blocks(task)):
        yield Folded("The data", data[1:])
    yield from check_blocks(agreement, runs, page=page)


def check_blocks(agreement: Agreement, runs: Mapping[str, Run], *, page: bool) -> Iterator[Block]:
    """One line on the check against Weka. A page folds the rest, with what ran."""
    yield Paragraph(agreement.line, "" if agreement.ok else "alert")
    if page:
        yield Folded("What was checked, and what ran", [Paragraph(str(agreement)), *_ran(runs)])


def note_blocks(notes: Iterable[str], *, page: bool) -> Iterator[Block]:
    blocks = [Paragraph(note, "note") for note in notes]
    if page and blocks:
        yield Heading("What could mislead")
    yield from blocks


def sliders_for(runs: Mapping[str, Run], first: str | None = None) -> Sliders:
    return Sliders({n: run.measures for n, run in runs.items() if not run.task.is_numeric}, first)


def slider_blocks(sliders: Sliders, *, page: bool) -> Iterator[Block]:
    if page and sliders.results:
        yield Heading("Move the threshold and the cost")
        yield sliders


def data_blocks(task: Task | None) -> list[Block]:
    from wekabridge.imbalance import profile_section

    return [] if task is None or task.is_numeric else profile_section(task.data, task.label)


def toolkits_in_use() -> dict[str, str]:
    """For values computed in this process. A stored result has its own versions."""
    import sklearn

    versions = {"weka": describe_runtime()["weka"], "scikit-learn": sklearn.__version__}
    if (imblearn := sys.modules.get("imblearn")) is not None:
        versions["imbalanced-learn"] = imblearn.__version__
    return versions


def version_list(toolkits: Mapping[str, str]) -> str:
    versions = {"wekabridge": __version__, "Python": platform.python_version(), **toolkits}
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def provenance(runs: Mapping[str, Run], toolkits: Mapping[str, str] | None = None) -> Folded:
    return Folded("What ran", list(_ran(runs, toolkits)))


def _ran(runs: Mapping[str, Run], toolkits: Mapping[str, str] | None = None) -> Iterator[Block]:
    versions = dict(toolkits or {})
    for run in runs.values():
        versions |= run.versions
    yield Paragraph(f"Versions: {version_list(versions)}.")
    users = defaultdict(list)
    for name, run in runs.items():
        varies = "; these are the first fold's settings" if len(set(run.schemes)) > 1 else ""
        users[f"{run.test_mode}{varies}\n{run.schemes[0]}"].append(" ".join(name.split()))
    if users:
        yield Code("\n".join(f"# {', '.join(names)}: {line}" for line, names in users.items()))


def precise(value: float | None, digits: int = 9) -> str:
    return "" if value is None else "?" if value != value else f"{value:.{digits}g}"
