"""Reading XRFF, JSON, libsvm and C4.5 with Weka's own loaders."""

from __future__ import annotations

from wekabridge._errors import InputError
from wekabridge.data import Dataset
from wekabridge.jvm._calls import ThreadPool, calls_java
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import from_instances


@calls_java
def run_loader(format: str, *texts: str) -> Dataset:
    """``format`` names a method of ``Loaders``, and ``texts`` are its arguments."""
    with ThreadPool() as pool:
        (instances,), notes = pool.run([getattr(java("Loaders"), format)(*texts)])
    if instances is None:
        raise InputError(" ".join(notes))
    return from_instances(instances)
