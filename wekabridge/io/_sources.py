"""Finding the data sets in a folder or a zip file."""

from __future__ import annotations

import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError
from wekabridge._files import PathLike, open_binary
from wekabridge.data import Dataset, ReadOptions
from wekabridge.io._formats import format_of, read, read_declared
from wekabridge.io._limits import MOST_NESTING, check_inflation

_PARTITION = re.compile(
    r"(?P<set>.+)-(?P<partitioning>[1-9]\d*(?:x[1-9]\d*|[a-z]+)?)-(?P<fold>\d+)(?P<role>tra|tst)"
    r"\.dat(?:\.gz)?",
    re.IGNORECASE,
)
# zipfile raises RuntimeError for a password, and NotImplementedError for an unknown compression.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class DataFile:
    """A file on disk or, with its ``content``, in a zip. Its path then runs through the zip."""

    path: Path
    content: bytes | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return file_title(self.path)

    def raw(self) -> bytes:
        if self.content is not None:
            return self.content
        with open_binary(self.path) as stream:
            return stream.read()

    def read(self, options: ReadOptions) -> Dataset:
        if self.content is None:
            return read(self.path, options)
        if options.format is None and self.path.suffix.lower() in (".dat", ".arff"):
            keel = format_of(self.path) == "keel"
            return read_declared(io.BytesIO(self.content), self.path, options, keel=keel)
        with tempfile.TemporaryDirectory() as folder:
            unpacked = Path(folder, self.path.name)
            unpacked.write_bytes(self.content)
            try:
                return read(unpacked, options)
            except InputError as error:
                raise InputError(str(error).replace(str(unpacked), str(self))) from None


#: The files of one partitioning, by fold number and "tra" or "tst".
FoldFiles = dict[tuple[int, str], DataFile]


@dataclass(frozen=True)
class PartitionedSet:
    """One data set's training and test files, by partitioning."""

    name: str
    partitionings: dict[str, FoldFiles] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return self.name


def file_title(path: PathLike) -> str:
    return Path(Path(path).name.removesuffix(".gz")).stem


def holds_data_sets(source: Any) -> bool:
    """Whether this is the path of a folder or a zip file."""
    if not isinstance(source, str | os.PathLike):
        return False
    path = Path(source).expanduser()
    return os.path.isdir(path) or (_is_zip(path) and os.path.isfile(path))


def data_sources(folder_or_zip: PathLike) -> list[Path | DataFile | PartitionedSet]:
    """One source for each data set, by name, for ``load`` and ``display_name``.

    Partitions count at any depth, and other data files only at the top.
    """
    place = Path(folder_or_zip).expanduser()
    sets: dict[str, PartitionedSet] = {}
    loose = []
    for file in _files_in(place, set(), top=True) if place.is_dir() else _unzip(place, top=True):
        if match := _PARTITION.fullmatch(file.path.name):
            _add(
                sets.setdefault(match["set"].casefold(), PartitionedSet(match["set"])), file, match
            )
        else:
            loose.append(file)
    named: list[tuple[str, Path | DataFile | PartitionedSet]] = [
        (file.path.name, file.path if file.content is None else file)
        for file in loose
        if file.name.casefold() not in sets
    ]
    named += [(found.name, found) for found in sets.values()]
    if not named:
        raise InputError(
            f"The {'folder' if place.is_dir() else 'zip'} {place} holds no data files."
        )
    return [source for _, source in sorted(named, key=lambda pair: Path(pair[0]))]


def _add(found: PartitionedSet, file: DataFile, match: re.Match[str]) -> None:
    files = found.partitionings.setdefault(match["partitioning"].lower(), {})
    first = files.setdefault((int(match["fold"]), match["role"].lower()), file)
    # A zip often lies beside its unpacked copy.
    if first is not file and first.raw() != file.raw():
        raise InputError(
            f"{first} and {file} stand for the same fold, but differ. "
            "Name the folder or zip that holds just one of them."
        )


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_system_file(name: str) -> bool:
    return name.startswith((".", "~")) or name.upper() == "__MACOSX"


def _is_data(path: Path, *, top: bool) -> bool:
    """Plain .txt files are taken to be notes."""
    if top:
        return format_of(path) is not None and path.suffix.lower() != ".txt"
    return _PARTITION.fullmatch(path.name) is not None


def _files_in(folder: Path, visited: set[Path], *, top: bool = False) -> Iterator[DataFile]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_system_file(path.name))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in paths:
        if os.path.isdir(path):
            yield from _files_in(path, visited)
        elif os.path.isfile(path) and _is_zip(path):
            yield from _unzip(path)
        elif os.path.isfile(path) and _is_data(path, top=top):
            yield DataFile(path)


def _unzip(outermost: Path, *, top: bool = False) -> list[DataFile]:
    """The data files in a zip and in the zips within it, which share one limit on inflation."""
    found, inflated = [], 0
    waiting = [(DataFile(outermost), 0)]
    while waiting:
        packed, depth = waiting.pop()
        if depth > MOST_NESTING:
            raise InputError(
                f"{outermost} nests zips over {MOST_NESTING} deep, which is the limit."
            )
        stream = open_binary(outermost) if packed.content is None else io.BytesIO(packed.content)
        try:
            with stream, zipfile.ZipFile(stream) as archive:
                members = _wanted_members(archive, top=top and depth == 0)
                inflated += sum(member.file_size for _, member in members)
                check_inflation(outermost, outermost.stat().st_size, inflated)
                for path, member in members:
                    with archive.open(member) as part:
                        # With a size, a member that understates its own is not inflated whole.
                        file = DataFile(packed.path / path, part.read(member.file_size + 1))
                    if _is_zip(path):
                        waiting.append((file, depth + 1))
                    else:
                        found.append(file)
        except InputError:
            raise
        except _ZIP_ERRORS as error:
            raise InputError(
                f"{packed} is not a whole, readable zip file ({error}). "
                "Download it again, or unpack it first."
            ) from None
    return found


def _wanted_members(archive: zipfile.ZipFile, *, top: bool) -> list[tuple[Path, zipfile.ZipInfo]]:
    members = [
        (Path(member.filename.replace("\\", "/").lstrip("/")), member)
        for member in archive.infolist()
        if not member.is_dir()
    ]
    members = [
        (path, member) for path, member in members if not any(map(_is_system_file, path.parts))
    ]
    # Zipping a folder puts everything one level down.
    root = Path(os.path.commonpath([path.parent for path, _ in members] or [Path()]))
    return [
        (path, member)
        for path, member in members
        if _is_zip(path) or _is_data(path, top=top and path.parent == root)
    ]
