"""A document as one self-contained page, or as a fragment for a notebook."""

from __future__ import annotations

from itertools import groupby

import jinja2

from wekabridge.report._document import Document, Plot, printable


def _image(plot: Plot) -> str:
    from wekabridge.report._images import data_url

    return data_url(plot)


def as_html(document: Document, template: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wekabridge.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    # Neighbouring blocks of one kind go together, so that plots can share a row.
    runs = [(kind.__name__, list(blocks)) for kind, blocks in groupby(document.blocks, type)]
    return printable(
        environment.get_template(template).render(document=document, runs=runs, image=_image)
    )
