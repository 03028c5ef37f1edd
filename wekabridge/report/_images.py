"""Plots as files and as images in a page. Nothing here needs a display."""

from __future__ import annotations

import base64
import io
import math
import warnings
from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.figure import Figure

from wekabridge.report._document import Plot


def render(plots: Sequence[Plot], format: str) -> bytes:
    """The plots, two to a row."""
    columns = min(2, len(plots))
    rows = math.ceil(len(plots) / columns)
    width, height = (max(plot.size[axis] for plot in plots) for axis in (0, 1))
    figure = Figure((width * columns, height * rows), dpi=130, layout="constrained")
    panels = figure.subfigures(rows, columns, squeeze=False).ravel()
    for plot, panel in zip(plots, panels, strict=False):
        plot.draw(panel.add_subplot())
    content = io.BytesIO()
    # Text stays text in SVG, so the viewer's fonts can show scripts that Matplotlib's lack.
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "wekabridge"}),
        warnings.catch_warnings(),
    ):
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=format, metadata={"Date": None} if format == "svg" else None)
    return content.getvalue()


def data_url(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(render([plot], "svg")).decode()
