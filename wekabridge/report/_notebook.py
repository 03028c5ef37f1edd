"""A document as a Jupyter notebook, whose code is still to be run."""

from __future__ import annotations

import json
import re
from typing import Any

from wekabridge.report._document import Block, Code, Document, Heading, Paragraph, Steps


def _plain(text: str) -> str:
    """Markdown that shows the text as it is. Jupyter takes a bare $ for the start of a formula."""
    escaped = re.sub(r"[\\`*_\[\]<>|&~#!]", r"\\\g<0>", " ".join(text.split()))
    return escaped.replace("$", "<span>$</span>")


def _cell(block: Block) -> dict[str, Any]:
    if isinstance(block, Code):
        return {"cell_type": "code", "source": block.text, "execution_count": None, "outputs": []}
    if isinstance(block, Steps):
        return _markdown("\n".join(f"1. {_plain(item)}" for item in block.items))
    assert isinstance(block, Heading | Paragraph)
    text = _plain(block.text)
    return _markdown(f"## {text}" if isinstance(block, Heading) else text)


def _markdown(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source}


def as_notebook(document: Document) -> str:
    cells = [_markdown(f"# {_plain(document.title)}"), *map(_cell, document.blocks)]
    notebook = {
        "cells": [{**cell, "id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
