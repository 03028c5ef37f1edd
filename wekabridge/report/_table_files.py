"""A table as CSV, Markdown or LaTeX, in which text stays text."""

from __future__ import annotations

import re

from wekabridge.data import field
from wekabridge.report._document import Table

_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # they would be read as arguments of a line break
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def as_csv(table: Table) -> str:
    return "".join(",".join(map(field, row)) + "\n" for row in [table.header, *table.rows])


def as_markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", _one_line(text))

    header, *rows = ([escaped(cell) for cell in row] for row in [table.header, *table.rows])
    rule = [":--" if i in table.text_columns else "--:" for i in range(len(header))]
    lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
    return "\n".join([*lines, "", escaped(table.caption), ""])


def as_latex(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"-(?=-)", "-{}", _one_line(text).translate(_LATEX))

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in [table.header, *table.rows])
    columns = "".join("l" if i in table.text_columns else "r" for i in range(len(table.header)))
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{escaped(table.caption)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            header,
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )
