"""Opening files with plain errors, and replacing them atomically."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from wekabridge._errors import InputError, WekaBridgeError

PathLike = str | os.PathLike[str]

_MOST_TEXT_BYTES = 256 << 20


def open_binary(path: PathLike) -> BinaryIO:
    try:
        return Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(raw: bytes, path: PathLike, encoding: str | None = None) -> str:
    """The text of a file: in ``encoding``, or as its byte order mark says, UTF-8 or cp1252."""
    from bs4 import UnicodeDammit

    if encoding or not raw:
        try:
            return raw.decode(encoding or "utf-8").removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{path} is not {encoding}: {error}.") from None
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"])
    # Past these, the library only guesses.
    if text.contains_replacement_characters or not str(text.original_encoding).startswith(
        ("utf-", "cp1252")
    ):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text.unicode_markup or ""


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A small text file, such as costs or a pasted result."""
    with open_binary(path) as stream:
        raw = stream.read(_MOST_TEXT_BYTES + 1)
    check_size(path, len(raw))
    return decode(raw, path, encoding)


def check_size(path: PathLike, size: int | None = None) -> None:
    """The limit on a file of costs, predictions or results. ``size`` is what was read of it."""
    if size is None:
        file = Path(path).expanduser()
        size = file.stat().st_size if file.is_file() else 0
    if size > _MOST_TEXT_BYTES:
        raise InputError(f"{path} is over the limit of {_MOST_TEXT_BYTES >> 20} MiB.")


def check_writable(path: PathLike) -> None:
    """Fail before long work, not after it."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    try:
        # Permission bits can mislead, as on a read-only mount, so only trying tells.
        # tempfile would not do: on Windows it takes a refusal for a name clash, and tries on.
        trial = target.resolve().with_name(f".{os.urandom(8).hex()}.tmp")
        trial.touch(exist_ok=False)
        trial.unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a stream whose content takes the place of ``path`` only once it is complete."""
    check_writable(path)
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file.")
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        kind = InputError if error.errno in (errno.EACCES, errno.EROFS) else WekaBridgeError
        raise kind(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
