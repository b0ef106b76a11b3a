"""What every saved file shares: JSON under a format name and a version, checked in full when opened."""

import codecs
import json
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from treetutor.data.formats.source import Source
from treetutor.data.limits import MEGABYTE

# Room for the largest table that may be read, which grows by a third in Base64.
MAX_SAVED_BYTES = 300 * MEGABYTE


class SavedFileError(ValueError):
    """Raised when a file cannot be opened as a model or as saved work."""


class SavedRecord(BaseModel):
    """A part of a saved file. Type conversions, unknown keys and infinite numbers are refused."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, val_json_bytes="base64")


class FileFormat(NamedTuple):
    name: str
    title: str
    latest_version: int


class FileHeader(SavedRecord):
    format: str
    version: int


class _FileHeaderAlone(FileHeader):
    model_config = ConfigDict(extra="ignore")


MODEL = FileFormat("treetutor-model", "model", 2)
WORK = FileFormat("treetutor-work", "work file", 3)
_HOW_TO_USE = {
    MODEL.name: "This is a saved model, which holds no table. To predict with it, run “treetutor predict "
    "model.json rows.csv” in a terminal, or open it with treetutor.load_model in Python. To see the tree in "
    "the app, upload the table that it learned from, or a work file.",
    WORK.name: "This is not a TreeTutor model. It is a work file: open it in the app, with "
    "Upload your own table.",
}

Document = TypeVar("Document", bound=FileHeader)


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, default=_plain_number)


def header(file_format: FileFormat) -> dict[str, Any]:
    return {"format": file_format.name, "version": file_format.latest_version}


def damaged(file_format: FileFormat, fault: str) -> SavedFileError:
    return SavedFileError(f"This {file_format.title} is damaged and cannot be opened ({fault}).")


def require(holds: bool, fault: str) -> None:
    """Raise SavedFileError, for a damaged model, unless the condition holds."""
    if not holds:
        raise damaged(MODEL, fault)


def open_document(source: Source, file_format: FileFormat, document: type[Document]) -> Document:
    """Parse and validate a saved file. Raises SavedFileError."""
    content = read_content(source).removeprefix(codecs.BOM_UTF8)
    try:
        _check_header(_FileHeaderAlone.model_validate_json(content), file_format)
    except ValidationError:
        raise SavedFileError(f"This is not a TreeTutor {file_format.title}, or it is incomplete.") from None
    try:
        return document.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise damaged(file_format, f"{place}: {first['msg'].removeprefix('Value error, ')}") from None


def _check_header(found: FileHeader, wanted: FileFormat) -> None:
    if found.format != wanted.name:
        raise SavedFileError(_HOW_TO_USE.get(found.format, f"This is not a TreeTutor {wanted.title}."))
    if found.version > wanted.latest_version:
        raise SavedFileError(
            f"This {wanted.title} has format version {found.version}, and this TreeTutor reads up to "
            f"version {wanted.latest_version}. Upgrade TreeTutor to open it."
        )
    if found.version < 1:
        raise damaged(wanted, f"there is no version {found.version}")


def read_content(source: Source) -> bytes:
    if not isinstance(source, bytes):
        path = Path(source)
        try:
            with path.open("rb") as file:
                source = file.read(MAX_SAVED_BYTES + 1)
        except OSError as error:
            raise SavedFileError(f"Cannot open “{path}”: {error.strerror}.") from None
    if len(source) > MAX_SAVED_BYTES:
        raise SavedFileError(f"The file is over the limit of {MAX_SAVED_BYTES // MEGABYTE} MB.")
    return source


def _plain_number(number: Any) -> Any:
    """Convert a NumPy scalar, as settings often are, for JSON."""
    return number.item()
