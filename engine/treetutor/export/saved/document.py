"""What every saved file shares: JSON under a format name and a version, checked in full when opened."""

import codecs
import json
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from treetutor.data.errors import cannot_open
from treetutor.data.formats.source import Source
from treetutor.data.limits import MEGABYTE
from treetutor.text.messages import Message, tr

# Room for the largest table that may be read, which grows by a third in Base64.
MAX_SAVED_BYTES = 300 * MEGABYTE


class SavedFileError(ValueError):
    """Raised when a file cannot be opened as a model or as saved work."""


class SavedRecord(BaseModel):
    """A part of a saved file. Type conversions, unknown keys and infinite numbers are refused."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, val_json_bytes="base64")


class FileFormat(NamedTuple):
    name: str
    title: Message
    latest_version: int


class FileHeader(SavedRecord):
    format: str
    version: int


class _FileHeaderAlone(FileHeader):
    model_config = ConfigDict(extra="ignore")


MODEL = FileFormat("treetutor-model", Message("model"), 2)
WORK = FileFormat("treetutor-work", Message("work file"), 3)
_HOW_TO_USE = {
    MODEL.name: Message(
        "This is a saved model, which holds no table. To predict with it, run `treetutor predict model.json "
        "rows.csv` in a terminal, or open it with `treetutor.load_model` in Python. In the app, choose its "
        "table, and then use “Open a model file” on the Predict page."
    ),
    WORK.name: Message(
        "This is not a TreeTutor model. It is a work file: open it in the app, with “Upload your own table”."
    ),
}
_OTHER_FILE = Message("This is not a TreeTutor {kind}, or it is incomplete.")

Document = TypeVar("Document", bound=FileHeader)


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent, default=_plain_number)


def header(file_format: FileFormat) -> dict[str, Any]:
    return {"format": file_format.name, "version": file_format.latest_version}


def damaged(file_format: FileFormat, fault: str) -> SavedFileError:
    """Make the error for a damaged file. `fault` is a detail for programmers, and stays in English."""
    return SavedFileError(
        tr("This {kind} is damaged and cannot be opened ({detail}).", kind=file_format.title, detail=fault)
    )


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
        raise SavedFileError(_OTHER_FILE.tr(kind=file_format.title)) from None
    try:
        return document.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise damaged(file_format, f"{place}: {first['msg'].removeprefix('Value error, ')}") from None


def _check_header(found: FileHeader, wanted: FileFormat) -> None:
    if found.format != wanted.name:
        raise SavedFileError(_HOW_TO_USE.get(found.format, _OTHER_FILE).tr(kind=wanted.title))
    if found.version > wanted.latest_version:
        raise SavedFileError(
            tr(
                "This {kind} has format version {version}, but this TreeTutor reads only up to version "
                "{latest}. Upgrade TreeTutor to open it.",
                kind=wanted.title,
                version=found.version,
                latest=wanted.latest_version,
            )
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
            raise SavedFileError(cannot_open(path, error)) from None
    if len(source) > MAX_SAVED_BYTES:
        raise SavedFileError(
            tr("The file is over the limit of {limit} MB.", limit=MAX_SAVED_BYTES // MEGABYTE)
        )
    return source


def _plain_number(number: Any) -> Any:
    """Convert a NumPy scalar, as settings often are, for JSON."""
    return number.item()
