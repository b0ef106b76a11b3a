"""The built-in tables. They are CSV files and options, and go through the same reader as an upload."""

import csv
import io
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_table
from treetutor.data.table import Table
from treetutor.data.translation import UNTRANSLATED, Translation, Vocabulary, translation_of
from treetutor.text.messages import Message, quoted, quoting_as

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the folder inside the package, and a checkout at its top.
DATASETS = (_PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parents[1]) / "datasets"
PLAIN_CSV = ReadOptions(encoding="utf-8", separator=",", header=1)
UNKNOWN_TABLE = Message("There is no built-in table {name}. Choose from {names}.")


@dataclass(frozen=True)
class CatalogueEntry:
    """A built-in table. Its texts are in English: show them through `tr_data`.

    `names` is what the message catalogues call it. Versions of one table share that, and their translations.
    """

    title: str
    shows: str
    credit: str
    terms: str
    target: str
    rows: int
    options: ReadOptions
    names: str
    generated: bool = False


def _entry(fields: dict[str, Any]) -> CatalogueEntry:
    options = PLAIN_CSV
    for name, labels in fields.pop("order", {}).items():
        options = options.with_column(name, kind="category", order=tuple(labels))
    for name in fields.pop("unused", []):
        options = options.with_column(name, used=False)
    return CatalogueEntry(**fields, options=options)


STORED_TABLES = {
    name: _entry({"names": name} | fields)
    for name, fields in tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8")).items()
}


def vocabulary_of(content: bytes) -> Vocabulary:
    """List the columns of a built-in table's file, each with its different cells."""
    columns = zip(*csv.reader(io.StringIO(content.decode())), strict=True)
    return {name: dict.fromkeys(cells) for name, *cells in columns}


def read_builtin(entry: CatalogueEntry, content: bytes, target: str, translation: Translation) -> Table:
    with quoting_as(translation.words):
        return read_table(content, target, name=entry.title, options=entry.options).translated(translation)


def load_table(name: str, target: str | None = None, *, translate: bool = False) -> Table:
    """Read a built-in table, such as "playtennis" or "iris", as the app does. Raises TableError.

    Its columns and categories have the same names in every language, since programs refer to them. With
    `translate` they are in the language of `set_language`. `target` is always an original name.
    """
    if name not in STORED_TABLES:
        raise TableError(UNKNOWN_TABLE.tr(name=quoted(name), names=", ".join(STORED_TABLES)))
    entry = STORED_TABLES[name]
    content = (DATASETS / f"{name}.csv").read_bytes()
    translation = translation_of(entry.names, vocabulary_of(content)) if translate else UNTRANSLATED
    return read_builtin(entry, content, target or entry.target, translation)
