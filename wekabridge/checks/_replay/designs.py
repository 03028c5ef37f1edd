"""How a section was tested: as the arguments say, else as the text says, else as its totals do."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from wekabridge._errors import InputError, shown
from wekabridge.checks._replay.result_text import ResultText, Section
from wekabridge.data import Dataset, class_codes, is_weighted, partitions_of
from wekabridge.splits import Column, DesignRequest

_USUAL_SPLIT = 66


TRAINING = DesignRequest("training")


def stated_design(
    given: DesignRequest, section: Section, text: ResultText, data: Dataset
) -> DesignRequest:
    """Raise if the text names something that only the user can supply."""
    if section.mode == "training" and (given.mode is None or len(text.sections) > 1):
        return TRAINING
    printed = _printed(section, text)
    design = replace(
        given,
        shuffle=given.shuffle and printed.shuffle,
        groups=printed.groups if given.groups is None else given.groups,
        time=printed.time if given.time is None else given.time,
        repeats=printed.repeats if given.repeats == 1 else given.repeats,
        seed=printed.seed if given.seed is None else given.seed,
    )
    # An argument for one section's mode, such as a test file, is not meant for the others.
    others = {other.mode for other in text.sections} - {section.mode, None}
    design = replace(design, **dict.fromkeys(others - {"training"}))  # type: ignore[arg-type]
    if design.mode is None:
        design = replace(design, folds=printed.folds, split=printed.split)
    if design.mode is None and section.mode in ("split", None):
        design = replace(design, split=split_by_totals(section, data))
    if missing := _missing(design, section, text, data):
        raise InputError(missing)
    return replace(design, shuffle=design.shuffle or (design.split is None and given.shuffle))


def _printed(section: Section, text: ResultText) -> DesignRequest:
    """What a pasted command says, or the Test mode line of the Explorer or of our summary."""
    options, line = text.command.options if text.command else {}, text.test_mode_of(section)

    def found(pattern: str, option: str = "") -> str | None:
        match = re.search(pattern, line)
        value = options.get(option, "")
        return (
            match[1] if match else value if re.fullmatch(r"-?[0-9]{1,15}\.?[0-9]*", value) else None
        )

    def whole(digits: str | None) -> int | None:
        return None if digits is None else int(float(digits))

    folds: Any = whole(found(r"\b([0-9]{1,9})(?:-fold cross| folds forward)", "-x"))
    if column := found(r"given fold\(s\), from column (.+?)(?:, keeping the .*)?$"):
        folds = Column(column)
    elif "leave-one-out" in line:
        folds = "loo"
    elif folds is None and text.command:
        folds = 10
    percent = found(r"split ([0-9]{1,3}(?:[.,][0-9]+)?) ?%", "-split-percentage")
    return DesignRequest(
        folds=folds if section.mode in ("folds", None) else None,
        split=float(percent.replace(",", ".")) if percent and section.mode == "split" else None,
        shuffle="order preserved" not in line and "-preserve-order" not in options,
        groups=found("groups of (.+) together") or found("keeping the (copies) of a row"),
        time=found("forward in time by (.+)"),
        repeats=whole(found("^([0-9]{1,9}) repeats of ")) or 1,
        seed=whole(found(r", seeds? (-?[0-9]{1,15})\b", "-s")),
    )


def _missing(design: DesignRequest, section: Section, text: ResultText, data: Dataset) -> str:
    line = text.test_mode_of(section)
    if design.groups is None and re.search("keeping the .* groups", line):
        return "The result keeps groups together. Give them with --groups (groups= in Python)."
    if design.time is None and "forward in time" in line:
        return "The result goes forward in time. Give the times with --time (time= in Python)."
    if design.mode is not None:
        return ""
    if section.mode == "test":
        return "The result is on a separate test set. Give its file with --test (test= in Python)."
    if section.mode == "split":
        return "The text does not say how the rows were split. Give --split (split= in Python)."
    if "given fold(s)" in line:
        return "The result is on given folds. Give them with --fold-column (folds= in Python)."
    if "given pair(s)" in line or "fold(s) of" in line:
        return f"The result is on {shown(line)}. Give the same again as folds=, in Python."
    if "official" in line and partitions_of(data) is None:
        return "The result is on KEEL's official partitions. Give their folder or zip as the data."
    return ""


def split_by_totals(section: Section, data: Dataset) -> float | None:
    """The roundest percentage that leaves as many test rows as the section counts, if any does."""
    total = section.total
    if total is None or total >= data.weights[class_codes(data) >= 0].sum() - 0.5:
        return None
    if is_weighted(data):
        return _USUAL_SPLIT
    cut = len(data) - round(total + (section.value("ignored") or 0))
    exact = 100 * cut / len(data)
    rounded = (_USUAL_SPLIT, 5 * round(exact / 5), round(exact), round(exact, 1), exact)
    fitting = (p for p in rounded if 1 <= p < 100 and int(len(data) * p / 100 + 0.5) == cut)
    return next(fitting, None)
