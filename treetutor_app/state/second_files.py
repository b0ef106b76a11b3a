"""The file that a visitor gave Predict. It stays with their tab, and goes into their work file."""

from dataclasses import dataclass, field, replace

from treetutor.data.options import ReadOptions
from treetutor.data.saved_reading import overridden, pinned_after
from treetutor_app.state.sources import File, Source
from treetutor_app.state.tab_memory import tab_storage

_TRIED, _WORKED, _WORKED_WITH = "second_file", "second_file_that_worked", "second_file_worked_with"
_DECISIONS = "second_file_decisions"


@dataclass(frozen=True)
class SecondFile:
    """A file to predict on, with the visitor's overrides and any decisions `pinned` by saved work."""

    file: File
    options: ReadOptions = field(default_factory=ReadOptions)
    pinned: ReadOptions = field(default_factory=ReadOptions)

    @property
    def all_options(self) -> ReadOptions:
        return overridden(self.pinned, self.options)

    def with_overrides(self, options: ReadOptions) -> "SecondFile":
        return replace(self, options=options, pinned=pinned_after(self.pinned, self.options, options))


def tried() -> SecondFile | None:
    second: SecondFile | None = tab_storage().get(_TRIED)
    return second


def last_that_worked() -> SecondFile | None:
    second: SecondFile | None = tab_storage().get(_WORKED)
    return second


def belonging_to(source: Source) -> SecondFile | None:
    """Return the second file only if this table predicted it, so that no other table's work saves it."""
    return last_that_worked() if tab_storage().get(_WORKED_WITH) == source.file.digest else None


def decisions() -> ReadOptions:
    """Return all that the reader decided about the last file that worked."""
    pinned: ReadOptions = tab_storage().get(_DECISIONS, ReadOptions())
    return pinned


def attempt(second: SecondFile) -> None:
    tab_storage()[_TRIED] = second


def keep(second: SecondFile, source: Source, pinned: ReadOptions) -> None:
    tab_storage().update(
        {_TRIED: second, _WORKED: second, _WORKED_WITH: source.file.digest, _DECISIONS: pinned}
    )


def remove() -> None:
    for key in (_TRIED, _WORKED, _WORKED_WITH, _DECISIONS):
        tab_storage().pop(key, None)
