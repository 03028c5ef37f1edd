"""Fitted Java objects as bytes and plain values, which pickles and model files both hold."""

from __future__ import annotations

from typing import Any

import jpype
import numpy as np

from wekabridge._errors import InputError, WekaBridgeError
from wekabridge._pickling import pickled
from wekabridge.data import Attribute, Dataset
from wekabridge.jvm._calls import calls_java, reworded, run, translate
from wekabridge.jvm._runtime import describe_runtime, java
from wekabridge.jvm._settings import extra_allowed_classes

#: Of model files. ``wekabridge._migrations.models`` upgrades the earlier ones.
FORMAT = 4

_ALLOWED = (
    "!weka.gui.**;weka.**;wekabridge.filters.*;wekabridge.classifiers.*;java.lang.*;java.util.*;"
    "java.util.concurrent.atomic.*;java.util.regex.Pattern;"
    "java.io.File;java.text.*;java.math.*;sun.util.calendar.ZoneInfo;no.uib.cipr.matrix.*;"
    "libsvm.svm_model;libsvm.svm_node;libsvm.svm_parameter;!*"
)


@calls_java
def serialize(*objects: Any) -> bytes:
    return bytes(memoryview(run(java("Storage").write(jpype.JObject[:](objects)))))


@calls_java
def deserialize(content: bytes) -> Any:
    """The ``Storage.Contents`` of a stream that could be read whole."""
    contents = run(java("Storage").read(content, ";".join([*extra_allowed_classes(), _ALLOWED])))
    if contents.failure is None:
        return contents
    failure = translate(contents.failure)
    if contents.refused is not None:
        advice = (
            f"it holds {contents.refused}, which is not on the allow-list. If you trust the model, "
            "allow the class with WEKABRIDGE_ALLOW_CLASSES or "
            "wekabridge.configure(allow_classes=[...])."
        )
    elif contents.absent is not None and contents.changed is None:
        advice = (
            f"it needs the class {contents.absent}. Switch on its Weka package, or add its jar."
        )
    elif contents.changed is not None:
        raise of_another_version(contents, failure)
    else:
        advice = f"it is damaged ({contents.failure})."
    raise reworded(failure, f"Cannot load the model: {advice}")


def of_another_version(contents: Any, failure: WekaBridgeError) -> WekaBridgeError:
    return reworded(
        failure,
        f"Cannot load the model: it was saved by another version of Weka, whose {contents.changed} "
        f"differs from that of {describe_runtime()['weka']}. Train it again, or use it in the Weka "
        "that saved it.",
    )


def check_format(version: Any, what: str) -> None:
    if version not in range(1, FORMAT + 1):
        raise InputError(
            f"{what} has format {version}, and this wekabridge reads {FORMAT}. Upgrade it."
        )


@pickled
class Fitted:
    """A trained Java object, the header of its training data, and its command line."""

    def __init__(self, java_object: Any, training: Dataset, scheme: str) -> None:
        attributes = tuple(attribute.declaration() for attribute in training.attributes)
        self.java_object = java_object
        self.header = _header(attributes, training.target_index, training.relation)
        self.scheme = scheme

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "scheme": self.scheme,
            "relation": self.header.relation,
            "target": self.header.target_index,
            "attributes": [_as_values(attribute) for attribute in self.header.attributes],
            "java": serialize(self.java_object),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state["format"], "This model")
        (self.java_object,) = deserialize(state["java"]).objects
        self.scheme = state["scheme"]
        attributes = tuple(map(_from_values, state["attributes"]))
        self.header = _header(attributes, state["target"], state["relation"])


def _header(attributes: tuple[Attribute, ...], target: int | None, relation: str) -> Dataset:
    return Dataset(attributes, np.empty((0, len(attributes))), np.empty(0), target, relation)


def _as_values(attribute: Attribute) -> dict[str, Any]:
    is_plain = all(type(choice) in (str, int, float, bool) for choice in attribute.choices)
    return {
        "name": attribute.name,
        "kind": attribute.kind,
        "labels": list(attribute.labels),
        "choices": list(attribute.choices if is_plain else attribute.labels),
        "weight": attribute.weight,
        "date_format": attribute.date_format,
        "children": [_as_values(child) for child in attribute.children],
    }


def _from_values(values: dict[str, Any]) -> Attribute:
    return Attribute(
        values["name"],
        values["kind"],
        tuple(values["labels"]),
        values["weight"],
        values["date_format"],
        tuple(map(_from_values, values["children"])),
        originals=tuple(values["choices"]) or None,
    )
