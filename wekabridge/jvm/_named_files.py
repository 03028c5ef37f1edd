"""The files that a scheme's options name, at any depth and in any package."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import jpype

from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._runtime import java

_FILE_WORD = re.compile(r"file|path|director|folder|\bdir\b", re.IGNORECASE)
_FILE_TYPES = ("java.io.File", "java.nio.file.Path")
#: This type only reads its file.
_WORD_LIST = "weka.core.stopwords.AbstractFileBasedStopwords"


@calls_java
def files_named_in(built: Any) -> list[str]:
    """Those that any part of a new Java object was given, and so may write to."""
    found: dict[str, None] = {}
    for part in _parts(built):
        if isinstance(part, java("weka.core.OptionHandler")):
            defaults = _default_files(part)
            found |= dict.fromkeys(name for name in _own_files(part) if name not in defaults)
    return [name for name in found if name]


def _parts(built: Any) -> Iterator[Any]:
    """Weka has no list of a scheme's members, so they are found in its fields."""
    seen, waiting = java("java.util.IdentityHashMap")(), [built]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, jpype.JObject) or seen.put(part, "") is not None:
            continue
        if isinstance(part, java("java.util.Map")):
            waiting += part.values()
        elif isinstance(part, jpype.JArray | java("java.util.Collection")):
            waiting += part
        elif not isinstance(part, java(_WORD_LIST)):
            yield part
            waiting += _fields(part)


def _fields(part: Any) -> Iterator[Any]:
    """The values of those that are not Java's own."""
    owner = part.getClass()
    while owner is not None and not owner.getModule().isNamed():
        for field in owner.getDeclaredFields():
            is_static = java("java.lang.reflect.Modifier").isStatic(field.getModifiers())
            if not (is_static or field.getType().isPrimitive()):
                field.setAccessible(True)
                yield field.get(part)
        owner = owner.getSuperclass()


def _own_files(part: Any) -> Iterator[str]:
    """By the type of a field, or else by an option's synopsis or the look of its value."""
    file_types = tuple(map(java, _FILE_TYPES))
    for value in _fields(part):
        items = value if isinstance(value, jpype.JArray | java("java.util.List")) else [value]
        yield from (str(item) for item in items if isinstance(item, file_types))
    synopses = (str(option.synopsis()).split(maxsplit=1) for option in part.listOptions() or ())
    flags = {words[0] for words in synopses if words[1:] and _FILE_WORD.search(words[1])}
    words = [str(word) for word in part.getOptions()]
    for flag, value in pairwise(words[: words.index("--")] if "--" in words else words):
        if flag in flags or _leaves_the_working_folder(value):
            yield value


def _leaves_the_working_folder(value: str) -> bool:
    path = Path(value)
    is_away = path.is_absolute() or ".." in path.parts[:-1]
    return is_away and bool(path.name) and os.path.isdir(path.parent)


def _default_files(part: Any) -> set[str]:
    """Many options default to the working folder, or to a prompt, which stands for no file."""
    with suppress(jpype.JException):
        return set(_own_files(part.getClass().getConstructor().newInstance()))
    return set()
