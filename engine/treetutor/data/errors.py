"""Why a file cannot be used, or may be misread, in words for the person who brought it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from treetutor.data.options import ReadOptions
from treetutor.text.messages import Message, tr

if TYPE_CHECKING:
    from treetutor.data.table import Layout

DAMAGED_FILE = Message("This file is damaged or incomplete. Download it or save it again.")


class Caution(str):
    """A note that data was lost or may be misread. Such notes come before the others."""

    __slots__ = ()


class TableError(ValueError):
    """Raised when a table cannot be used. `layout` is what had been decided by then."""

    layout: "Layout | None" = None


class AmbiguousTableError(TableError):
    """Raised when a file can be read in several ways. `choices` maps a label to the options for each."""

    def __init__(self, message: str, choices: Mapping[str, ReadOptions] | None = None) -> None:
        super().__init__(message)
        self.choices = dict(choices or {})


def cannot_open(path: Path, error: OSError) -> str:
    return tr(
        "Cannot open {file}: {reason}. Check the name and folder.",
        file=f"“{path}”",
        reason=str(error.strerror),
    )


@contextmanager
def errors_with_layout(layout: "Layout") -> Iterator[None]:
    """Attach the layout to an error, so that a page can still offer to change it."""
    try:
        yield
    except TableError as error:
        error.layout = error.layout or layout
        raise
