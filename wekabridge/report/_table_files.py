"""A table as CSV, Markdown or LaTeX, in which text stays text."""

from __future__ import annotations

import re
from collections.abc import Callable

from wekabridge._errors import listed, warn
from wekabridge.io import field
from wekabridge.report._document import Table
from wekabridge.report._narrow import in_parts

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
    }
    | {
        sign: f"$\\{name}$"
        for sign, name in zip(
            "±≤≥≠≈→∞αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
            """pm le ge ne approx to infty alpha beta gamma delta epsilon zeta eta theta iota kappa
            lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi
            Pi Sigma Phi Psi Omega""".split(),
            strict=True,
        )
    }
)
_BEYOND_PDFLATEX = re.compile("[^\x00-\u017f\u2010-\u2026€]")
#: How many characters of each size fit the line of an article.
_LATEX_SIZES = {"normalsize": 62, "small": 68, "footnotesize": 74, "scriptsize": 92}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _cells(table: Table, escaped: Callable[[str], str], bold: str) -> list[list[str]]:
    return [
        [
            (bold if (r, c) in table.bold else "{}").format(escaped(cell))
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(table.rows)
    ]


def as_csv(table: Table) -> str:
    return "".join(",".join(map(field, row)) + "\n" for row in [table.header, *table.rows])


def as_markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", _one_line(text))

    header, rows = list(map(escaped, table.header)), _cells(table, escaped, "**{}**")
    rule = [":--" if i in table.text_columns else "--:" for i in range(len(header))]
    lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
    return "\n".join([*lines, "", escaped(table.caption), ""])


def as_latex(table: Table) -> str:
    """A table that is too wide for the smallest type is continued in further ones."""
    rows = [table.header, *table.rows]
    sizes = [
        max(len(_one_line(cell).replace(" ± ", "±")) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    parts = in_parts(table, sizes, max(_LATEX_SIZES.values()), 2)
    widest = max(sum(sizes[column] + 2 for column in part) - 2 for part in parts)
    size = next((name for name, room in _LATEX_SIZES.items() if widest <= room), "scriptsize")
    captions = [table.caption, *["Continued from the table before."] * (len(parts) - 1)]
    floats = (
        _latex_float(table, part, caption, size)
        for part, caption in zip(parts, captions, strict=True)
    )
    text = "% This needs \\usepackage{booktabs}.\n" + "\n".join(floats)
    if foreign := dict.fromkeys(_BEYOND_PDFLATEX.findall(text)):
        warn(
            f"pdflatex may not know {listed(foreign)}. Rename, or compile with lualatex or xelatex."
        )
    return text


def _latex_text(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", _one_line(text).translate(_LATEX))


def _latex_cell(text: str) -> str:
    """A mark of significance hangs beyond its number, so that the digits stay in line."""
    marked = re.fullmatch(r"([-\d.? ±]+) ([-+])", text)
    cell = _latex_text(marked[1] if marked else text).replace(r" $\pm$ ", r"$\pm$")
    return cell + (rf"\rlap{{$^{marked[2]}$}}" if marked else "")


def _latex_float(table: Table, columns: list[int], caption: str, size: str) -> str:
    cells = [list(map(_latex_text, table.header)), *_cells(table, _latex_cell, r"\textbf{{{}}}")]
    header, *rows = (" & ".join(row[column] for column in columns) + r" \\" for row in cells)
    if table.footer:
        rows.insert(-table.footer, r"\midrule")
    alignment = "".join("l" if column in table.text_columns else "r" for column in columns)
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex_text(caption)}}}",
            rf"\smallskip\{size}\setlength{{\tabcolsep}}{{4pt}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )
