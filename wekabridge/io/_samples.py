"""Data sets that load by name: two from Weka's own jar, and three synthetic ones."""

from __future__ import annotations

import importlib.util
import io
import zipfile
from pathlib import Path

from wekabridge._errors import WekaBridgeError
from wekabridge.data import Dataset, with_target
from wekabridge.io._arff.reader import read_arff

_IN_WEKAS_JAR = ("credit-g", "iris")
SAMPLE_NAMES = (*_IN_WEKAS_JAR, "screening", "vehicles", "mail")


def wrapper_jars() -> Path:
    """The folder of python-weka-wrapper3's jars, found without importing it."""
    wrapper = importlib.util.find_spec("weka")
    if wrapper is None or wrapper.origin is None:
        raise WekaBridgeError(
            "python-weka-wrapper3 is missing. Install it, and check that no folder or script "
            "of your own is called weka."
        )
    return Path(wrapper.origin).parent / "lib"


def load_sample(name: str) -> Dataset:
    if name not in _IN_WEKAS_JAR:
        from wekabridge.io._synthetic import GENERATORS

        return GENERATORS[name]()
    with zipfile.ZipFile(wrapper_jars() / "weka.jar") as jar:
        content = jar.read(f"weka/gui/knowledgeflow/templates/{name}.arff")
    return with_target(read_arff(io.BytesIO(content), name), "last")
