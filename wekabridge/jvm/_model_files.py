"""Model files: our own versioned zip, and the .model files of Weka's Explorer."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from pathlib import Path

from wekabridge._errors import InputError, warn
from wekabridge._files import PathLike, replacing
from wekabridge._version import __version__
from wekabridge.data import check_inflation, open_inflated
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._model import Model
from wekabridge.jvm._runtime import describe_runtime, java
from wekabridge.jvm._scheme import command_line
from wekabridge.jvm._storage import deserialize, serialize
from wekabridge.jvm._transfer import from_instances

_JAVA_MAGIC = b"\xac\xed"


def save_model(model: Model, path: PathLike) -> None:
    """A name that ends in .model gets Weka's format; any other gets ours."""
    if Path(path).suffix.lower() == ".model":
        content = serialize(model.java_object, model.java_header)
        if b"wekabridge.filters." in content:
            warn(
                f"To open {path}, Weka needs our filters: write their package with "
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


def read_model(path: PathLike) -> Model:
    with open_inflated(Path(path)) as stream:
        content = stream.read()
    if content.startswith(_JAVA_MAGIC):
        return _from_weka(content, path)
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
def _from_weka(content: bytes, path: PathLike) -> Model:
    classifier, header = [*deserialize(content), None, None][:2]
    if not isinstance(classifier, java("weka.classifiers.Classifier")):
        raise InputError(f"{path} does not hold a Weka classifier.")
    if not isinstance(header, java("weka.core.Instances")):
        raise InputError(
            f"{path} lacks the header of its training data, so columns cannot be matched. "
            "Save it from the Explorer, with Weka's -d option, or with the wrapper's "
            "serialize(header=)."
        )
    return Model(classifier, from_instances(header), command_line(classifier))
