"""schemes."""

from __future__ import annotations

from itertools import chain
from typing import Any

import click

from wekabridge.cli import _options as shared
from wekabridge.cli._command import StrictCommand
from wekabridge.cli._options import Showing
from wekabridge.report import Block, Document, Heading, Paragraph, Table


@click.command(cls=StrictCommand)
@click.argument("name", required=False)
@shared.json
def schemes(name: str | None, json: bool) -> None:
    """List the remedies and Weka's schemes, or the options of one."""
    from wekabridge.jvm import about, options_of, resolve, scheme_names, short_name
    from wekabridge.schemes import REMEDIES, find_remedy

    blocks: list[Block] = []
    if name is None:
        listing = {
            "classifiers": scheme_names("classifier"),
            "filters": scheme_names("filter"),
            "clusterers": scheme_names("clusterer"),
            "evaluators": scheme_names("evaluator"),
            "searches": scheme_names("search"),
        }
        remedies = {remedy: row.about for remedy, row in REMEDIES.items()}
        blocks.append(
            Table(["Remedy", "What it does"], list(remedies.items()), text_columns=(0, 1))
        )
        packages: dict[str, list[str]] = {}
        for full_name in chain(*listing.values()):
            packages.setdefault(full_name.rpartition(".")[0], []).append(short_name(full_name))
        for package, members in packages.items():
            blocks += [Heading(package), Paragraph(", ".join(members))]
        blocks.append(Paragraph(f"SMOTE stands for {resolve('SMOTE', 'filter')}."))
        Showing(json).show(Document("", blocks), lambda: listing | {"remedies": remedies})
        return
    found, remedy = _classes_called(name), find_remedy(name)
    described: list[dict[str, Any]] = []
    if remedy is not None and not found:
        found = _classes_called(remedy)
        blocks += [Heading(f"The remedy {remedy}"), Paragraph(REMEDIES[remedy].about)]
        described.append({"name": remedy, "about": REMEDIES[remedy].about, "options": []})
    for full_name in found or ([] if remedy else [resolve(name, "scheme")]):
        purpose, options = about(full_name), options_of(full_name)
        described.append(
            {"name": full_name, "about": purpose, "options": [o._asdict() for o in options]}
        )
        rows = [[option.synopsis, option.description] for option in options]
        blocks += [
            Heading(full_name),
            Paragraph(" ".join(purpose.split())),
            Table(["Option", "Meaning"], rows, text_columns=(0, 1)),
        ]
    Showing(json).show(Document("", blocks), lambda: described)


def _classes_called(name: str) -> list[str]:
    from wekabridge.jvm import matches

    return matches(name, "classifier") + matches(name, "filter")
