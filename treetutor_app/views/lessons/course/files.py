"""Finding the course's TOML files and reading one, with a message for whatever its author got wrong."""

import os
import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from treetutor.text.messages import Message, quoted, sentences, tr
from treetutor_app.locations import LESSONS_VARIABLE, ROOT

BUILT_IN = ROOT / "lessons"
# In a link these stand where a lesson's name would.
GLOSSARY, CONTENTS = "glossary", "contents"
MOST_BYTES = 200_000
NOT_TEXT = Message("This must be text in quotes.")
_COMPLAINTS = {
    "missing": Message("This key is missing."),
    "extra_forbidden": Message("There is no such key."),
    "string_type": NOT_TEXT,
    "bool_type": Message("This must be `true` or `false`."),
    "literal_error": Message("This must be one of these values: {expected}."),
    "tuple_type": Message("This must be a list, or a heading in double brackets."),
    "model_type": Message("This must be a heading in brackets, with keys under it."),
}


class CourseFileError(ValueError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(sentences(tr("{file} was not loaded.", file=quoted(name)), cause).text)


def _checked_text(text: str) -> str:
    if not text.strip():
        raise ValueError(tr("The text is empty."))
    # In double quotes TOML reads the \f of \frac, and the \t of \times, as control characters.
    if re.search(r"[\b\f]|[\t\r](?=[a-z])(?<!\n\t)", text):
        raise ValueError(tr("There is a backslash inside double quotes. Put formulas between ''' and '''."))
    if "![" in text:
        raise ValueError(tr("An image is not allowed, because it would be fetched from outside the app."))
    return text.strip()


Text = Annotated[str, AfterValidator(_checked_text)]


class CourseRecord(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


Content = TypeVar("Content", bound=CourseRecord)


def own_folder() -> Path | None:
    named = os.environ.get(LESSONS_VARIABLE)
    return Path(named).expanduser() if named else None


def files_in(folder: Path) -> list[Path]:
    """A folder's TOML files, without the hidden copies that editors and macOS leave."""
    try:
        return sorted(one for one in folder.iterdir() if one.suffix.lower() == ".toml" and one.name[0] != ".")
    except OSError as error:
        raise _unreadable(folder, error) from None


def read(path: Path, kind: type[Content]) -> Content:
    """Read and validate a file, afresh each time so that an edit shows at once. Raises CourseFileError."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(content) > MOST_BYTES:
        raise CourseFileError(path.name, tr("It is larger than {size} kB.", size=MOST_BYTES // 1000))
    record: Content = _parsed(path.name, content, kind)
    return record


def _unreadable(path: Path, error: OSError) -> CourseFileError:
    return CourseFileError(path.name, tr("It cannot be read ({reason}).", reason=str(error.strerror)))


@lru_cache(maxsize=256)
def _parsed(name: str, content: bytes, kind: type[CourseRecord]) -> Any:
    try:
        return kind.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except UnicodeDecodeError:
        cause = tr("It is not saved as UTF-8.")
    except tomllib.TOMLDecodeError as error:
        cause = tr("It is not valid TOML: {reason}.", reason=str(error))
    except ValidationError as error:
        cause = _cause(error)
    raise CourseFileError(name, cause)


def _cause(error: ValidationError) -> str:
    """Word the first few validation errors, as in "question 2, option 1, why: This key is missing."."""
    causes = []
    for fault in error.errors()[:3]:
        place = "".join(f" {key + 1}" if isinstance(key, int) else f", {key}" for key in fault["loc"])
        known, details = _COMPLAINTS.get(fault["type"]), fault.get("ctx", {})
        said = known.tr(**details) if known else str(details.get("error", fault["msg"]))
        causes.append(f"{place.removeprefix(', ')}: {said}")
    return sentences(*causes).text
