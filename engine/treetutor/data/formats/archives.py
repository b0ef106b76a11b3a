"""A table inside a zip, gz, bz2 or xz file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO

from treetutor.data.errors import DAMAGED_FILE, TableError
from treetutor.data.limits import MAX_FILE_BYTES, MEGABYTE, check_unpacked_size
from treetutor.text.messages import all_named, sentences, tr

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    rb"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    rb"BZh[1-9]1AY&SY": bz2.BZ2File,
    rb"\xfd7zXZ\0": lzma.LZMAFile,
}
_ZIP = b"PK\x03\x04"
# 7z, rar, zstd, Unix compress and tar.
_OTHER_ARCHIVE = re.compile(rb"7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|\x1f\x9d|.{257}ustar(\0|  \0)", re.DOTALL)
_OFFICE_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_BESIDE_THE_TABLE = re.compile(
    r"/$|(^|/)(\.|__MACOSX/|(readme|licen[cs]e)[^/]*$|index$)|\.(names|md|pdf|docx?|html?|png|jpe?g)$",
    re.IGNORECASE,
)


def _cannot_unpack(reason: str) -> TableError:
    return TableError(sentences(reason, tr("Unpack it, and choose the file that holds the table.")).text)


def _within_limit(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    content = io.BytesIO()
    with stream:
        while block := stream.read(MEGABYTE):
            check_unpacked_size(content.tell() + len(block), MAX_FILE_BYTES)
            content.write(block)
    return content.getvalue()


def _only_table(archive: zipfile.ZipFile) -> bytes:
    names = [name for name in archive.namelist() if not _BESIDE_THE_TABLE.search(name)]
    if not names:
        raise TableError(tr("This zip file does not hold a table. Choose another file."))
    if len(names) > 1:
        raise _cannot_unpack(tr("This zip file holds several files: {files}.", files=all_named(names)))
    entry = archive.getinfo(names[0])
    check_unpacked_size(entry.file_size, MAX_FILE_BYTES)
    # For its other methods, zipfile cannot limit how much one read unpacks.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _cannot_unpack(tr("This zip file uses an unusual kind of compression."))
    return _within_limit(archive.open(entry))


def _one_layer(content: bytes) -> bytes:
    """What the archive holds, or the same object if it is none. A workbook is a zip file but no archive."""
    try:
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return _only_table(archive) if _OFFICE_PARTS.isdisjoint(archive.namelist()) else content
        for signature, opened in _COMPRESSED.items():
            if re.match(signature, content):
                return _within_limit(opened(io.BytesIO(content)))
    except TableError:
        raise
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError):
        raise TableError(str(DAMAGED_FILE)) from None
    except RuntimeError:
        raise _cannot_unpack(tr("This zip file is protected by a password.")) from None
    return content


def extract_table(content: bytes) -> bytes:
    """The one table that an archive holds. Any other file is returned as it is."""
    inner = _one_layer(content)
    if _OTHER_ARCHIVE.match(inner) or (inner is not content and _one_layer(inner) is not inner):
        raise _cannot_unpack(tr("This kind of archive cannot be opened here."))
    return inner
