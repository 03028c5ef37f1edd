"""A document as one self-contained page or deck of slides, or as a fragment for a notebook."""

from __future__ import annotations

import base64
import hashlib
import html
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2

from wekabridge.report._document import (
    Block,
    Document,
    Plot,
    Sliders,
    Table,
    printable,
)


def _prose(text: str) -> str:
    """Escaped text, with our commands as code."""
    return re.sub(r"`(wekabridge [^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


def _image(plot: Plot) -> str:
    from wekabridge.report._images import data_url

    return data_url(plot)


def _slider_values(block: Sliders) -> Any:
    from wekabridge.report._sliders import slider_values

    return slider_values(block)


def _script() -> str:
    """Each file is a block, so that it sees no name of another's."""
    folder = files(__package__) / "templates"
    jobs = ("page", "sliders", "steppers", "slides")
    return "".join("{\n" + (folder / f"{job}.js").read_text("utf-8") + "}\n" for job in jobs)


def _is_wide(table: Table) -> bool:
    """Too wide for a phone, where a column of words needs the room of two."""
    header = table.header
    return len(header) + len(table.text_columns) > 5 or len("".join(header)) > 36


def _runs_of(blocks: Iterable[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbouring blocks of one kind go together, so that plots can share a row."""
    return [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]


def as_html(document: Document, template: str) -> str:
    def say(text: str) -> str:
        return document.words.get(text, text)

    def translated(table: Table) -> Table:
        return replace(table, header=list(map(say, table.header)))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wekabridge.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["prose"] = _prose
    environment.globals |= {
        "document": document,
        "image": _image,
        "is_wide": _is_wide,
        "runs_of": _runs_of,
        "slider_values": _slider_values,
        "asdict": asdict,
        "say": say,
        "translated": translated,
    }
    script = _script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return printable(
        environment.get_template(template).render(
            runs=_runs_of(document.blocks), script=script, digest=digest
        )
    )
