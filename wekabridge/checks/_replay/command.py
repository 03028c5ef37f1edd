"""The command that was pasted with its output, such as ``java weka.Run .J48 -t iris.arff -x 5``."""

from __future__ import annotations

import re
from dataclasses import dataclass

_START = re.compile(r"\bjava(?:\.exe)?\"? (?=.* -[ti] )")
_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|\S+""")
#: The options that Weka's evaluation takes before the scheme sees any.
_WITH_VALUE = {
    *("-t", "-T", "-c", "-x", "-s", "-m", "-l", "-d", "-z", "-p", "-classifications", "-toggle"),
    *("-split-percentage", "-threshold-file", "-threshold-label"),
}
_SWITCHES = {
    *("-v", "-o", "-i", "-k", "-r", "-g", "-no-cv", "-preserve-order", "-distribution"),
    *("-no-predictions", "-force-batch-training", "-output-models-for-training-splits"),
    "-do-not-output-per-class-statistics",
}
_JAVA_WITH_VALUE = ("-cp", "-classpath", "--class-path", "--add-opens")
_REDIRECTION = re.compile(r"2?>|\|")


@dataclass(frozen=True)
class Command:
    scheme: str
    #: The evaluation's options. A switch has empty text.
    options: dict[str, str]


def parse_command(line: str) -> Command | None:
    return _parse(line, "-t", _WITH_VALUE, _SWITCHES)


def parse_selection_command(line: str) -> Command | None:
    """Its scheme is an attribute evaluator."""
    return _parse(line, "-i", {"-i", "-c", "-s", "-x", "-n"}, set())


def _parse(line: str, data_flag: str, with_value: set[str], switches: set[str]) -> Command | None:
    if (start := _START.search(line)) is None:
        return None
    words = iter(_WORD.findall(line, start.end()))
    scheme: list[str] = []
    options: dict[str, str] = {}
    for word in words:
        is_own = "--" not in scheme and word not in options
        if _REDIRECTION.match(word):
            break
        if not scheme and word in _JAVA_WITH_VALUE:
            next(words, None)
        elif not scheme and (word.startswith("-") or word == "weka.Run"):
            continue
        elif is_own and word in with_value:
            options[word] = next(words, "").strip("'\"")
        elif is_own and word in switches:
            options[word] = ""
        else:
            scheme.append(_as_weka_quotes(word))
    return Command(" ".join(scheme), options) if scheme and data_flag in options else None


def _as_weka_quotes(word: str) -> str:
    """A shell also groups words with single quotes."""
    if not word.startswith("'"):
        return word
    return '"' + re.sub(r'(["\\])', r"\\\1", word[1:-1]) + '"'
