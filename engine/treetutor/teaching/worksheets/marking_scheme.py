"""All that marking a set needs, as a file that does not depend on how a release draws its exercises."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from treetutor.data.limits import MAX_FILE_BYTES, check_file_size
from treetutor.teaching.exercises.records import Alternative, Question, Slip
from treetutor.teaching.worksheets.mixes import Work, parts_of
from treetutor.text.language import current_language
from treetutor.text.markup import RichText
from treetutor.text.messages import Message, tr

SCHEME_PATH, VARIANT = "keys/marking.json", "Variant"
_FORMAT, _VERSION = "treetutor-marking", 1
_SCALARS = ("key", "label", "answer", "tolerance", "is_share")
_LISTS = ("options", "spans", "spellings", "follows", "edges")
_NOT_A_SET = Message(
    "This is not a homework set with keys/marking.json, or it is damaged. Give the folder or ZIP file of the "
    "set. Sets from TreeTutor 0.3.0 do not have that file, and must be marked by hand."
)


class MarkingScheme(NamedTuple):
    """Each variant's questions by their letters, such as 1(a), in the language of the sheets."""

    language: str
    variants: list[dict[str, Question]]

    @classmethod
    def of(cls, variants: Sequence[Work]) -> "MarkingScheme":
        lettered = [dict(pair for part in parts_of(work) for pair in part.lettered()) for work in variants]
        return cls(current_language(), lettered)

    @property
    def letters(self) -> list[str]:
        """The letters of all the variants, in order."""
        every = {letter for questions in self.variants for letter in questions}
        return sorted(every, key=lambda letter: (len(letter), letter))

    def to_json(self) -> bytes:
        variants = [{letter: _stored(one) for letter, one in each.items()} for each in self.variants]
        content = {"format": _FORMAT, "version": _VERSION, "language": self.language, "variants": variants}
        return json.dumps(content, ensure_ascii=False).encode()


def open_scheme(source: str | os.PathLike[str] | bytes) -> MarkingScheme:
    """Read the scheme from a set's folder, its zip file, or its marking.json."""
    content = source if isinstance(source, bytes) else _file_content(Path(source))
    try:
        saved = json.loads(_unzipped(content) if content.startswith(b"PK") else content)
        if saved["format"] != _FORMAT:
            raise ValueError
        if saved["version"] <= _VERSION:
            variants = [
                {letter: _question(one) for letter, one in each.items()} for each in saved["variants"]
            ]
            return MarkingScheme(str(saved["language"]), variants)
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise ValueError(_NOT_A_SET.tr()) from None
    raise ValueError(tr("This set was made by a newer version of TreeTutor. Upgrade to mark it."))


def _file_content(path: Path) -> bytes:
    if path.is_dir():
        path /= SCHEME_PATH
        if not path.is_file():
            raise ValueError(_NOT_A_SET.tr())
    check_file_size(path.stat().st_size)
    return path.read_bytes()


def _unzipped(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        (name,) = (one for one in archive.namelist() if PurePosixPath(one).match(SCHEME_PATH))
        with archive.open(name) as file:
            return file.read(MAX_FILE_BYTES)


def _stored(question: Question) -> dict[str, Any]:
    names = (*_SCALARS, *_LISTS, "prompt", "working", "alternatives", "slips")
    return {name: getattr(question, name) for name in names}


def _question(stored: dict[str, Any]) -> Question:
    fields = {name: stored[name] for name in _SCALARS}
    fields.update({name: tuple(stored[name]) for name in _LISTS})
    return Question(
        **fields,
        prompt=RichText(*stored["prompt"]),
        hints=(),
        working=RichText(*stored["working"]),
        alternatives=tuple(Alternative(value, RichText(*text)) for value, text in stored["alternatives"]),
        slips=tuple(Slip(name, value, RichText(*text)) for name, value, text in stored["slips"]),
    )
