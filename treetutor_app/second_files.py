"""The file that a visitor gave Predict. It stays with their tab, and goes into their work file."""

from dataclasses import dataclass, field

from treetutor.data.options import ReadOptions
from treetutor_app.sources import File, Source
from treetutor_app.tab_memory import held

_TRIED, _WORKED, _WORKED_WITH = "second_file", "second_file_that_worked", "second_file_worked_with"


@dataclass(frozen=True)
class SecondFile:
    file: File
    options: ReadOptions = field(default_factory=ReadOptions)


def tried() -> SecondFile | None:
    second: SecondFile | None = held().get(_TRIED)
    return second


def last_that_worked() -> SecondFile | None:
    second: SecondFile | None = held().get(_WORKED)
    return second


def belonging_to(source: Source) -> SecondFile | None:
    """Only one that was predicted from this table, so that no file rides along in another table's work."""
    return last_that_worked() if held().get(_WORKED_WITH) == source.file.digest else None


def attempt(second: SecondFile) -> None:
    held()[_TRIED] = second


def keep(second: SecondFile, source: Source) -> None:
    held().update({_TRIED: second, _WORKED: second, _WORKED_WITH: source.file.digest})


def remove() -> None:
    for key in (_TRIED, _WORKED, _WORKED_WITH):
        held().pop(key, None)
