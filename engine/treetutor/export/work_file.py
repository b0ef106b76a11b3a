"""The work file: a table as it was brought, how it was read, and the app's settings."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from treetutor.data.formats.source import Source
from treetutor.data.limits import MAX_FILE_BYTES
from treetutor.data.options import ReadOptions
from treetutor.data.saved_reading import READING_OF_0_3, SavedReading
from treetutor.export.saved.document import (
    WORK,
    FileHeader,
    SavedRecord,
    damaged,
    header,
    open_document,
    to_json,
)

_MAX_SETTINGS = 1_000
_LONGEST_SETTING = 1_000_000
_FIRST_VERSION_WITH_READING = 3
_OPTIONS = TypeAdapter(ReadOptions)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class BuiltIn:
    slug: str


@dataclass(frozen=True)
class SecondUpload:
    """The rows to predict. `options` are the user's overrides, and `pinned` has every decision."""

    name: str
    content: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    pinned: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Work:
    """What a work file holds. The user chose `options` and `target`; the reader decided `reading`.

    Only the app knows what `settings` means. They include the page and the step.
    """

    table: Upload | BuiltIn
    options: ReadOptions = field(default_factory=ReadOptions)
    target: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    second_file: SecondUpload | None = None
    reading: SavedReading | None = None


_Setting = Annotated[str, Field(max_length=_LONGEST_SETTING)]


class _Table(SavedRecord):
    built_in: str | None = None
    name: str | None = None
    base64: bytes | None = Field(None, max_length=MAX_FILE_BYTES)


class _SecondFile(SavedRecord):
    name: str
    options: ReadOptions
    pinned: ReadOptions = ReadOptions()
    base64: bytes = Field(max_length=MAX_FILE_BYTES)


class _WorkFile(FileHeader):
    target: str | None
    options: ReadOptions
    settings: dict[_Setting, _Setting] = Field(max_length=_MAX_SETTINGS)
    table: _Table
    second_file: _SecondFile | None = None
    reading: SavedReading | None = None


def _encoded(file: Upload | SecondUpload) -> dict[str, str]:
    return {"name": file.name, "base64": base64.b64encode(file.content).decode()}


def _written(options: ReadOptions) -> Any:
    return _OPTIONS.dump_python(options, mode="json", exclude_defaults=True)


def work_json(work: Work) -> str:
    table = {"built_in": work.table.slug} if isinstance(work.table, BuiltIn) else _encoded(work.table)
    document = header(WORK)
    document |= {"target": work.target, "options": _written(work.options)}
    if reading := work.reading:
        document["reading"] = {"target": reading.target, "pinned": _written(reading.pinned)}
    document |= {"settings": dict(work.settings), "table": table}
    if second := work.second_file:
        options = {"options": _written(second.options), "pinned": _written(second.pinned)}
        document["second_file"] = options | _encoded(second)
    return to_json(document, indent=2) + "\n"


def open_work(source: Source) -> Work:
    """Open a work file from a path or a file's bytes. Raises SavedFileError."""
    saved = open_document(source, WORK, _WorkFile)
    is_of_0_3 = saved.version < _FIRST_VERSION_WITH_READING
    reading, second = READING_OF_0_3 if is_of_0_3 else saved.reading, None
    if given := saved.second_file:
        pinned = READING_OF_0_3.pinned if is_of_0_3 else given.pinned
        second = SecondUpload(given.name, given.base64, given.options, pinned)
    match saved.table:
        case _Table(built_in=str(slug), name=None, base64=None):
            return Work(BuiltIn(slug), saved.options, saved.target, saved.settings, second, reading)
        case _Table(built_in=None, name=str(name), base64=bytes(content)):
            return Work(Upload(name, content), saved.options, saved.target, saved.settings, second, reading)
    raise damaged(WORK, "its table must be either built in or a named file")
