"""ARFF's tokens and numbers, as Weka reads them, and the quoting that is safe to write."""

from __future__ import annotations

import math
import re

from wekabridge._errors import Malformed, shown


class Quoted(str):
    """A token that stood in quotes, and so is never a brace or the missing value."""

    __slots__ = ()


class BeforeComment(str):
    """A last token that touches a % sign, as in ``50%off``."""

    __slots__ = ()


_SPECIAL = re.compile(r"""['"%]""")
_PLAIN_TOKEN = re.compile(r"[{}]|[^\x00-\x20,{}]+")
_TOKEN = re.compile(
    r"""(?P<plain>[{}]|[^\x00-\x20,{}'"%]+)
      | (?P<quoted>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
      | (?P<comment>%)
      | (?P<unclosed>['"])""",
    re.VERBOSE | re.DOTALL,
)
_EMPTY_FIELD = re.compile(r"(?:^|,)[ \t]*+,")
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "a": "\a", "v": "\v"}
_DECIMAL = re.compile(r"([+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)[dDfF]?")
_HEXADECIMAL = re.compile(
    r"([+-]?0[xX](?:[0-9a-fA-F]++\.?[0-9a-fA-F]*+|\.[0-9a-fA-F]++)[pP][+-]?[0-9]++)[dDfF]?"
)
_NAMED_NUMBER = re.compile(r"[+-]?(?:Infinity|NaN)")
_SAFE_UNQUOTED = re.compile(r"[A-Za-z0-9_.+-]+")
_ESCAPES = {code: f"\\{code:03o}" for code in range(0x20)} | {
    ord("\\"): "\\\\",
    ord("'"): "\\'",
    ord("\n"): "\\n",
    ord("\r"): "\\r",
    ord("\t"): "\\t",
}


def tokenize(line: str) -> list[str]:
    """Split one line. Commas are white space, braces are tokens, and % starts a comment."""
    if not _SPECIAL.search(line):
        return _PLAIN_TOKEN.findall(line)
    tokens: list[str] = []
    plain_end = -1
    for match in _TOKEN.finditer(line):
        kind, text = match.lastgroup, match.group()
        if kind == "plain":
            tokens.append(text)
            plain_end = match.end()
        elif kind == "quoted":
            tokens.append(
                Quoted(_ESCAPE.sub(_unescape, text[1:-1]) if "\\" in text else text[1:-1])
            )
        elif kind == "comment":
            if match.start() == plain_end and tokens[-1] not in ("{", "}", "?"):
                tokens[-1] = BeforeComment(tokens[-1])
            break
        else:
            raise Malformed(
                f"the quote that opens {shown(line[match.start() :])} is not closed on its line. "
                "Put a value that holds a quote in the other kind of quotes."
            )
    return tokens


def has_empty_field(line: str) -> bool:
    """Whether a comma has no value before it, as in ``1,,2``."""
    if not _EMPTY_FIELD.search(line):
        return False
    bare = _TOKEN.sub(lambda match: "q" if match.lastgroup == "quoted" else match.group(), line)
    return bool(_EMPTY_FIELD.search(bare.partition("%")[0].rstrip(" \t,")))


def _unescape(match: re.Match[str]) -> str:
    body = match.group(1)
    return chr(int(body, 8)) if body[0] in "01234567" else _ESCAPED.get(body, body)


def is_bare(token: str, text: str) -> bool:
    return token == text and not isinstance(token, Quoted)


def parse_number(token: str) -> float:
    """Java's number syntax, which differs from Python's on ``inf``, ``1_0`` and ``1.5d``."""
    text = token.strip(" \t")
    if match := _DECIMAL.fullmatch(text):
        return float(match.group(1))
    if _NAMED_NUMBER.fullmatch(text):
        return float(text)
    if match := _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(match.group(1))
        except OverflowError:
            return -math.inf if text[0] == "-" else math.inf
    raise Malformed(f"{shown(token)} is not a number. A missing value is a bare ?.")


def parse_weight(tokens: list[str]) -> float:
    """The weight in ``{ w }``."""
    if len(tokens) != 3 or not is_bare(tokens[0], "{") or not is_bare(tokens[2], "}"):
        raise Malformed(f"expected a weight such as {{2.5}}, found {shown(' '.join(tokens))}.")
    weight = parse_number(tokens[1])
    if not 0 <= weight < math.inf:
        raise Malformed(f"the weight {tokens[1]} must be finite and not negative.")
    return weight


def quote(text: str) -> str:
    return text if _SAFE_UNQUOTED.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def format_number(value: float) -> str:
    """The shortest text that reads back as the same double."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return repr(value).removesuffix(".0")
