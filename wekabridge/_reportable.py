"""What every result can do: print, show in a notebook, and become a page."""

from __future__ import annotations

from wekabridge._files import PathLike


class Reportable:
    def __str__(self) -> str:
        from wekabridge.report._output import plain_text

        return plain_text(self)

    def _repr_html_(self) -> str:
        from wekabridge.report._output import notebook_html

        return notebook_html(self)

    def save_report(self, path: PathLike) -> None:
        """Write one self-contained HTML page with the findings, tables and plots."""
        from wekabridge.report._output import save_report

        save_report(self, path)
