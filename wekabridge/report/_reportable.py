"""What every result can do: print, show in a notebook, and become a page or JSON."""

from __future__ import annotations

from typing import Any

from wekabridge._files import PathLike
from wekabridge.report._document import Document, Medium
from wekabridge.report._json import as_json
from wekabridge.report._output import notebook_html, plain_text, save_report


class Reportable:
    def __document__(self, medium: Medium) -> Document:
        raise NotImplementedError

    def __json__(self) -> Any:
        raise NotImplementedError

    def __str__(self) -> str:
        return plain_text(self)

    def _repr_html_(self) -> str:
        return notebook_html(self)

    def to_json(self) -> str:
        """Give the result's values, as the command's ``--json`` prints them.

        Returns
        -------
        str
            Strict JSON, in which a table is a list of rows and an undefined value is null.
        """
        return as_json(self.__json__())

    def save_report(self, path: PathLike) -> None:
        """Write one self-contained HTML page with the findings, tables and plots.

        Parameters
        ----------
        path : path
            The file to write, whose name ends in ``.html``.
        """
        save_report(self, path)
