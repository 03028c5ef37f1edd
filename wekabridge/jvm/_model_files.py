"""Model files: our own versioned zip, and the .model files of Weka's Explorer."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import HeapError, InputError, WekaBridgeError, listed, warn
from wekabridge._files import PathLike, check_writable, replacing
from wekabridge._version import __version__
from wekabridge.data import (
    Attribute,
    Dataset,
    Unsettled,
    class_attribute,
    feature_columns,
    origin_of,
)
from wekabridge.io import check_inflation, open_inflated
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._catalogue import OUR_CLASSIFIERS, OUR_FILTERS
from wekabridge.jvm._model import Model
from wekabridge.jvm._runtime import describe_runtime, java
from wekabridge.jvm._scheme import command_line
from wekabridge.jvm._storage import deserialize, of_another_version, serialize
from wekabridge.jvm._transfer import from_instances

_JAVA_MAGIC = b"\xac\xed"
_MOST_HEADERS = 1000  # a tree keeps one in each node


def check_model_path(path: PathLike, *, has_rule: bool) -> None:
    check_writable(path)
    if has_rule and Path(path).suffix.lower() == ".model":
        raise InputError(
            f"{path} would get Weka's format, which cannot hold a threshold or a calibration. Use "
            "a name that ends in .wbm."
        )


def save_model(model: Model, path: PathLike) -> None:
    """A name that ends in .model gets Weka's format; any other gets ours."""
    check_model_path(path, has_rule=model.rule is not None)
    if Path(path).suffix.lower() == ".model":
        content = serialize(model.java_object, model.java_header)
        if OUR_FILTERS.encode() in content or OUR_CLASSIFIERS.encode() in content:
            warn(
                f"To open {path}, Weka needs our plugin: write its package with "
                "`wekabridge plugin wekabridge.zip` and install it in Weka's package manager."
            )
        with replacing(path) as stream:
            stream.write(content)
        return
    state = model.__getstate__()
    content = state.pop("java")
    state["versions"] = {"wekabridge": __version__, "weka": describe_runtime()["weka"]}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(state, indent=1))
        archive.writestr("classifier.ser", content)


def read_model(path: PathLike, data: Dataset | None = None) -> Model:
    """``data`` stands in for the training data, if the file was saved without its header."""
    with open_inflated(Path(path)) as stream:
        content = stream.read()
    if content.startswith(_JAVA_MAGIC):
        return _from_weka(content, path, data)
    model = Model.__new__(Model)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_inflation(
                Path(path), len(content), sum(part.file_size for part in archive.infolist())
            )
            model.__setstate__(
                json.loads(archive.read("model.json")) | {"java": archive.read("classifier.ser")}
            )
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(
            f"{path} is neither a model from `wekabridge train` nor one of Weka's .model files, "
            "or it is damaged."
        ) from None
    return model


@calls_java
def _from_weka(content: bytes, path: PathLike, data: Dataset | None) -> Model:
    contents = deserialize(content)
    try:
        return _model_in(contents, path, data)
    except (HeapError, InputError):
        raise
    except WekaBridgeError as error:
        if contents.changed is None:
            raise
        raise of_another_version(contents, error) from None


@calls_java
def _model_in(contents: Any, path: PathLike, data: Dataset | None) -> Model:
    classifier, saved = [*contents.objects, None, None][:2]
    if not isinstance(classifier, java("weka.classifiers.Classifier")):
        held = type(classifier).__name__
        raise InputError(f"{path} does not hold a Weka classifier, but {held}.")
    scheme = command_line(classifier)
    if isinstance(saved, java("weka.core.Instances")):
        header = from_instances(saved)
    else:
        header = _header_from(data, contents.tables, path)
    if header.target_index is None or class_attribute(header).kind not in ("nominal", "numeric"):
        raise InputError(f"{path} predicts neither labels nor a number.")
    model = Model(classifier, header, scheme)
    if contents.changed is not None:
        # Java leaves the fields that the other version lacked empty, which shows only in use.
        blank = np.full((1, len(header.attributes)), np.nan)
        model.scores(replace(model.header, values=blank, weights=np.ones(1)))
    return model


def _header_from(data: Dataset | None, tables: Any, path: PathLike) -> Dataset:
    """The header of ``data``, in the order of columns and labels that the model was trained on.

    Most models keep headers inside. A filter's output is among them, so ``data`` picks the one.
    """
    if data is None:
        raise InputError(
            f"{path} lacks the header of its training data, so columns cannot be matched. Give "
            "that data too, as in load_model(path, data=...), or save the model from the Explorer."
        )
    kept = _distinct_headers(tables)
    kinds = {attribute.name: attribute.kind for attribute in data.attributes}
    fitting = [h for h in kept if all(a.name in kinds for a in _features(h))]
    if kept and not fitting:
        lacking = [a.name for a in _features(kept[0]) if a.name not in kinds]
        raise InputError(
            f"{path} was trained on the column {listed(lacking)}, which the data lacks."
        )

    def likeness(header: Dataset) -> tuple[int, int]:
        return len(header.attributes), sum(kinds[a.name] == a.kind for a in _features(header))

    best = max(map(likeness, fitting), default=None)
    if len(likeliest := [header for header in fitting if likeness(header) == best]) == 1:
        return likeliest[0]
    origin = origin_of(data)
    if not (origin.is_declared or origin.stated.as_is):
        raise Unsettled(
            [
                f"{path} does not record the order of its columns and labels, and this table "
                "declares none. Give an ARFF file with the header of the training data."
            ],
            ["--as-is"],
            "If the columns, and the first appearances of the labels, are in the order that they "
            "had in training, add this (as_is=True in Python):",
        )
    return data


def _distinct_headers(tables: Any) -> list[Dataset]:
    distinct: list[Any] = []
    for table in islice(tables, _MOST_HEADERS):
        if table.classIndex() >= 0 and not any(map(table.equalHeaders, distinct)):
            distinct.append(table)
    return [from_instances(table.stringFreeStructure()) for table in distinct]


def _features(header: Dataset) -> list[Attribute]:
    return [header.attributes[index] for index in feature_columns(header)]
