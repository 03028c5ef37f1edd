"""doctor and plugin."""

import os
import platform

import click

import wekabridge as wb
from wekabridge.cli import _options as shared
from wekabridge.cli._command import StrictCommand
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._options import Showing
from wekabridge.cli._printing import tell
from wekabridge.report import Document, Paragraph, Table

#: "More Data Mining with Weka", lesson 4.5: J48 on credit-g with these costs.
_PUBLISHED = ("[0 1; 5 0]", 1027)


@click.command(cls=StrictCommand)
@click.option(
    "--class-path", is_flag=True, help="Print only Java's class path, for running Weka by hand."
)
@shared.json
def doctor(class_path: bool, json: bool) -> None:
    """Name the Java, Weka and SMOTE in use, and run a self-check."""
    from wekabridge.jvm import describe_runtime, extra_jars, full_class_path, package_home, resolve

    if class_path:
        refuse_idle(["json"], "the class path is printed as Java takes it")
        print(os.pathsep.join(full_class_path()))
        return
    running = describe_runtime()
    facts = {
        "wekabridge": wb.__version__,
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "Java": f"{running['java']} in {running['java_home']}",
        "Heap": running["heap"],
        "Weka": running["weka"],
        "SMOTE": resolve("SMOTE", "filter"),
        "Packages": str(package_home() or "off"),
        "Extra jars": ", ".join(extra_jars()) or "none",
    }
    data = wb.load("credit-g")
    plain = wb.evaluate("J48", data, costs=_PUBLISHED[0])
    sampled = wb.evaluate("FilteredClassifier -F SMOTE -W J48", data)
    checks = {
        "The data reaches Java and returns unchanged": wb.Dataset.from_instances(
            data.to_instances()
        )
        == data,
        f"J48 on credit-g has the published total cost of {_PUBLISHED[1]}": plain.total_cost
        == _PUBLISHED[1],
        "SMOTE raises the minority's recall": sampled.per_class.recall["bad"]
        > plain.per_class.recall["bad"],
        "Weka and native Python score the same predictions alike": plain.ok and sampled.ok,
    }
    lines = [
        Paragraph(f"{'ok' if passed else 'FAILED'}: {what}", "note")
        for what, passed in checks.items()
    ]
    document = Document(
        "", [Table(["Part", "In use"], list(facts.items()), text_columns=(0, 1)), *lines]
    )
    ok = all(checks.values())
    Showing(json).show(document, lambda: {"ok": ok, **facts, "checks": checks}, ok=ok)


@click.command(cls=StrictCommand)
@click.argument("out", metavar="FILE.zip")
def plugin(out: str) -> None:
    """Write our samplers and ensembles as a package for Weka's package manager."""
    from wekabridge.jvm import write_package

    write_package(out)
    tell(f"Wrote {out}. In Weka: Tools, Package manager, File/URL.")
