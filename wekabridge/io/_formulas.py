"""Keeping text from becoming a formula in a spreadsheet."""

import re

_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\Z))")


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
