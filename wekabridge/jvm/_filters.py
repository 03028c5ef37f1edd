"""Running Weka's filters."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wekabridge.data import Dataset, align, with_blank_class
from wekabridge.jvm._calls import calls_java, run
from wekabridge.jvm._catalogue import is_a
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme, build, command_line
from wekabridge.jvm._storage import Fitted
from wekabridge.jvm._transfer import from_instances, to_instances


@calls_java
def _run_filter(filter: Any, data: Dataset, *, first: bool) -> Dataset:
    return from_instances(run(java("Learning").filter(filter, to_instances(data), first)), data)


@calls_java
def needs_class(scheme: Scheme) -> bool:
    """Some filters that need one are not marked as supervised, so their capabilities count too."""
    if not is_a(scheme.name, "weka.filters.Filter"):
        return False
    is_marked = is_a(scheme.name, "weka.filters.SupervisedFilter")
    return is_marked or not handles(scheme, "NO_CLASS")


@calls_java
def handles(scheme: Scheme, capability: str) -> bool:
    """Whether it has one of Weka's capabilities, such as NUMERIC_CLASS."""
    wanted = java("weka.core.Capabilities$Capability").valueOf(capability)
    return bool(build(scheme).getCapabilities().handles(wanted))


def apply_filter(scheme: Scheme, data: Dataset) -> Dataset:
    return _run_filter(build(scheme), data, first=True)


class FittedFilter(Fitted):
    """A filter that has seen its training rows."""

    @classmethod
    def fit(cls, scheme: Scheme, data: Dataset) -> tuple[FittedFilter, Dataset]:
        """Return it with the filtered training rows."""
        filter = build(scheme)
        fitted = cls(filter, data, command_line(filter))
        return fitted, _run_filter(filter, data, first=True)

    def apply(self, data: Dataset) -> Dataset:
        features = align(data, self.header, with_class=False)
        return _run_filter(self.java_object, with_blank_class(features, self.header), first=False)

    def apply_with_class(self, data: Dataset) -> Dataset:
        """As Weka filters a second batch, whose rows keep their class."""
        rows = replace(align(data, self.header, with_class=True), relation=data.relation)
        return _run_filter(self.java_object, rows, first=False)
