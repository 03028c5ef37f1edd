r"""Windows paths inside a scheme's quotes, where Weka reads the \t of C:\temp as a tab."""

from __future__ import annotations

import os
import re

#: What stands between the values in a scheme: quotes of any depth, and flags.
_BETWEEN_VALUES = re.compile(r'((?<!\\)\\*"|\s-[A-Za-z][\w-]*(?=[\s"]|$)|\s--(?=\s))')
_DRIVE = re.compile(r"[A-Za-z]:\\")


def with_forward_slashes(scheme: str) -> str:
    """Write the paths in a scheme with slashes, which Java takes on Windows too."""
    if os.sep == "/" or '"' not in scheme:
        return scheme
    return "".join(
        part.replace("\\", "/") if _is_typed_path(part.strip()) else part
        for part in _BETWEEN_VALUES.split(scheme)
    )


def _is_typed_path(value: str) -> bool:
    """Doubled backslashes are Weka's own spelling, and a leading one may be an escape."""
    if "\\" not in value[1:] or "\\\\" in value or value.startswith("\\"):
        return False
    return bool(_DRIVE.match(value)) or os.path.exists(value)
