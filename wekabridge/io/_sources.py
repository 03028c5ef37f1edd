"""Finding the data sets in a folder or a zip file."""

from __future__ import annotations

import hashlib
import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError
from wekabridge._files import PathLike, open_binary
from wekabridge.data import Dataset, ReadOptions
from wekabridge.io._formats import format_of, read, read_declared
from wekabridge.io._limits import MOST_NESTING, check_inflation
from wekabridge.io._part_files import part_files

_PARTITION = re.compile(
    r"(?P<set>.+)-(?P<partitioning>[1-9]\d*(?:x[1-9]\d*|[a-z]+)?)-(?P<fold>\d+)(?P<role>tra|tst)"
    r"\.dat(?:\.gz)?",
    re.IGNORECASE,
)
_DATA_LINE = re.compile(rb"(?im)^[ \t]*+@data\b")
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
    #: Whether it lies directly in the folder or zip that was named.
    is_at_top: bool = True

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
    #: The other names under which the same files were found.
    aliases: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name


def file_title(path: PathLike) -> str:
    return Path(Path(path).name.removesuffix(".gz")).stem


def holds_data_sets(source: Any) -> bool:
    """Whether this is the path of a zip file, or of a folder that is not one table in parts."""
    if not isinstance(source, str | os.PathLike):
        return False
    path = Path(source).expanduser()
    return not part_files(path) if os.path.isdir(path) else _is_zip(path) and os.path.isfile(path)


def data_sources(folder_or_zip: PathLike) -> list[Path | DataFile | PartitionedSet]:
    """One source for each data set, by name, for ``load`` and ``display_name``.

    Partitions count at any depth. Below the top, so does a KEEL or ARFF file that has a folder or
    zip of its own.
    """
    place = Path(folder_or_zip).expanduser()
    files = list(_files_in(place, set(), top=True) if place.is_dir() else _unzip(place, top=True))
    by_name: dict[str, PartitionedSet] = {}
    loose = []
    for file in files:
        if match := _PARTITION.fullmatch(file.path.name):
            name = match["set"]
            _add(by_name.setdefault(name.casefold(), PartitionedSet(name)), file, match)
        else:
            loose.append(file)
    sets = _without_copies(by_name.values())
    neighbours = Counter(file.path.parent for file in files)
    loose = [file for file in loose if file.is_at_top or _has_own_folder(file, neighbours)]
    named: list[tuple[str, Path | DataFile | PartitionedSet]] = [
        (file.path.name, file.path if file.content is None else file)
        for file in _further_data_sets(loose, sets)
    ]
    named += [(found.name, found) for found in sets]
    if not named:
        raise InputError(
            f"The {'folder' if place.is_dir() else 'zip'} {place} holds no data files at its top "
            "level, and none of KEEL's below it."
        )
    return [source for _, source in sorted(named, key=lambda pair: Path(pair[0]))]


def _bare(name: str) -> str:
    """KEEL spells one name as new-thyroid2, newthyroid2 and new-thyroid-2."""
    return re.sub(r"(?<!\d)[-_ ]|[-_ ](?!\d)", "", name.casefold())


def _has_own_folder(file: DataFile, neighbours: Counter[Path]) -> bool:
    folder = file.path.parent
    is_alone = neighbours[folder] == 1 and format_of(file.path) == "keel"
    is_namesake = _bare(file.name) == _bare(folder.stem if _is_zip(folder) else folder.name)
    return (is_alone or is_namesake) and _rows_digest([file]) is not None


def _rows_digest(files: Iterable[DataFile]) -> bytes | None:
    """The same for the same rows of KEEL or ARFF in any order. Other files have none."""
    rows: list[bytes] = []
    for file in files:
        parts = _DATA_LINE.split(file.raw(), maxsplit=1)
        if len(parts) < 2:
            return None
        rows += parts[1].replace(b" ", b"").split()
    return hashlib.sha256(b"\n".join(sorted(rows))).digest()


def _whole_digest(found: PartitionedSet) -> bytes | None:
    files = next(iter(found.partitionings.values()))
    return _rows_digest(file for (fold, _), file in files.items() if fold == 1)


def _without_copies(sets: Iterable[PartitionedSet]) -> list[PartitionedSet]:
    """Join the sets that have the same rows and, in each partitioning, the same test files."""
    kept: dict[bytes | None, list[PartitionedSet]] = defaultdict(list)
    for found in sets:
        alike = kept[digest := _whole_digest(found)]
        first = next((other for other in alike if digest and _folds_agree(other, found)), None)
        if first is None:
            alike.append(found)
            continue
        first.aliases.append(found.name)
        for name, files in found.partitionings.items():
            first.partitionings[name] = files | first.partitionings.get(name, {})
    return [found for alike in kept.values() for found in alike]


def _folds_agree(one: PartitionedSet, other: PartitionedSet) -> bool:
    return all(
        _rows_digest([file]) == _rows_digest([twin])
        for name, files in one.partitionings.items()
        for key, file in files.items()
        if key[1] == "tst" and (twin := other.partitionings.get(name, {}).get(key))
    )


def _further_data_sets(files: list[DataFile], sets: list[PartitionedSet]) -> Iterator[DataFile]:
    """The files that are not the whole of a partitioned set, nor a copy of a file further up."""
    set_names = {_bare(name) for found in sets for name in (found.name, *found.aliases)}
    has_deep_files = not all(file.is_at_top for file in files)
    top_names = {_bare(file.name) for file in files if file.is_at_top}
    set_digests, digests = set(map(_whole_digest, sets)), set()
    for file in sorted(files, key=lambda file: not file.is_at_top):
        can_be_copy = bool(sets or has_deep_files) and format_of(file.path) in ("keel", "arff")
        name, digest = _bare(file.name), _rows_digest([file]) if can_be_copy else None
        if name in set_names or (digest and digest in set_digests):
            continue
        if file.is_at_top or (name not in top_names and digest not in digests):
            digests.add(digest)
            yield file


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
    return format_of(path) in ("keel", "arff")


def _files_in(folder: Path, visited: set[Path], *, top: bool = False) -> Iterator[DataFile]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_system_file(path.name))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in paths:
        if top and part_files(path):
            yield DataFile(path)
        elif os.path.isdir(path):
            yield from _files_in(path, visited)
        elif os.path.isfile(path) and _is_zip(path):
            yield from _unzip(path)
        elif os.path.isfile(path) and _is_data(path, top=top):
            yield DataFile(path, is_at_top=top)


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
                inflated += sum(member.file_size for _, member, _ in members)
                check_inflation(outermost, outermost.stat().st_size, inflated)
                for path, member, is_at_top in members:
                    with archive.open(member) as part:
                        # With a size, a member that understates its own is not inflated whole.
                        content = part.read(member.file_size + 1)
                    file = DataFile(packed.path / path, content, is_at_top)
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


def _wanted_members(
    archive: zipfile.ZipFile, *, top: bool
) -> list[tuple[Path, zipfile.ZipInfo, bool]]:
    """Each with its path, and whether it is at the top."""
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
        (path, member, top and path.parent == root)
        for path, member in members
        if _is_zip(path) or _is_data(path, top=top and path.parent == root)
    ]
