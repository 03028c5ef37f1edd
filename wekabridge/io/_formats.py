"""Which reader or writer a file's name calls for."""

from __future__ import annotations

import codecs
import gzip
import io
import os
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, cast

from wekabridge._errors import InputError, unknown
from wekabridge._files import PathLike, check_writable, replacing
from wekabridge.data import Dataset, ReadOptions
from wekabridge.io._arff.reader import read_arff
from wekabridge.io._limits import open_inflated
from wekabridge.io._weka_formats import WEKA_FORMATS, read_through_weka, refuse_if_no_data

_BY_ENDING = {
    ".arff": "arff",
    ".dat": "keel",
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "csv",
    ".data": "csv",
    ".test": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xlsx",
    ".ods": "xlsx",
    ".parquet": "parquet",
}
_WRITABLE = (".arff", ".csv", ".tsv", ".parquet")


def _ending(path: PathLike) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def format_of(path: PathLike) -> str | None:
    return _BY_ENDING.get(_ending(path))


def format_to_read(path: PathLike, options: ReadOptions) -> str | None:
    """Weka's other formats count only here: in a folder, a .json or .names file is mostly notes."""
    if os.path.isdir(path):  # only the parts of a table are read as a file
        return "parquet"
    wekas = (name for name, format in WEKA_FORMATS.items() if _ending(path) in format.endings)
    return options.format.lower() if options.format else format_of(path) or next(wekas, None)


def is_typed_format(path: PathLike, options: ReadOptions) -> bool:
    """Whether the file says which columns are nominal, so that nothing needs guessing."""
    return format_to_read(path, options) in ("arff", "xrff", "json", "c45")


def read(path: Path, options: ReadOptions) -> Dataset:
    """Read a file. The class is set only if the file names it."""
    format = format_to_read(path, options)
    if format is None:
        refuse_if_no_data(path)
        endings = [*_BY_ENDING, *(e for format in WEKA_FORMATS.values() for e in format.endings)]
        raise InputError(
            f"Cannot tell the format of {path} from its ending, which is none of "
            f"{', '.join(endings)}. Give --format (format= in Python)."
        )
    if format in ("arff", "keel"):
        with open_inflated(path) as stream:
            return read_declared(stream, path, options, keel=format == "keel")
    _check_encoding(options)
    if format in ("csv", "tsv"):
        from wekabridge.io._tables.delimited import read_delimited

        return read_delimited(path, options)
    if format == "xlsx":
        from wekabridge.io._tables.excel import read_excel

        return read_excel(path, options)
    if format == "parquet":
        from wekabridge.io._tables.parquet import read_parquet

        return read_parquet(path, options)
    if format in WEKA_FORMATS:
        return read_through_weka(path, format, options.encoding)
    raise unknown("format", format, dict.fromkeys([*_BY_ENDING.values(), *WEKA_FORMATS]))


def read_declared(stream: BinaryIO, path: Path, options: ReadOptions, *, keel: bool) -> Dataset:
    """Read ARFF or KEEL, the formats that declare their columns."""
    _check_encoding(options)
    try:
        if options.encoding:
            stream = io.BytesIO(stream.read().decode(options.encoding).encode())
        return read_arff(stream, str(path), keel=keel)
    except UnicodeError as error:
        raise InputError(f"{path} is not {options.encoding}: {error}.") from None


def _check_encoding(options: ReadOptions) -> None:
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise InputError(
            f"There is no encoding {options.encoding!r}. Try cp1252 or utf-16."
        ) from None


def check_destination(path: PathLike) -> None:
    check_writable(path)
    if _ending(path) not in _WRITABLE or str(path).lower().endswith(".parquet.gz"):
        raise InputError(
            f"Cannot write {path}: its name must end in one of {', '.join(_WRITABLE)}."
        )


def write(data: Dataset, path: PathLike) -> None:
    check_destination(path)
    format = format_of(path)
    with replacing(path) as stream, ExitStack() as stack:
        if Path(path).suffix.lower() == ".gz":
            packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0)
            stream = cast(BinaryIO, stack.enter_context(packed))
        try:
            if format == "arff":
                from wekabridge.io._arff.writer import write_arff

                write_arff(data, stream)
            elif format == "parquet":
                from wekabridge.io._tables.parquet import write_parquet

                write_parquet(data, stream)
            else:
                from wekabridge.io._tables.writer import write_delimited

                write_delimited(data, stream, "\t" if format == "tsv" else ",")
        except UnicodeEncodeError as error:
            raise InputError(
                f"Cannot write {path}: some text is not valid Unicode ({error})."
            ) from None
