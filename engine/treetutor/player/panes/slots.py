"""Figures that change as a cut is dragged. They are all written beforehand, and the browser picks one."""

from collections.abc import Iterable

from treetutor.player.panes.charts import written
from treetutor.text.markup import RichText, escape


class Slots:
    """Collects a `Preview`'s slots. A user's text cannot look like one, because it is escaped."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, ...], int] = {}

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return list(self._numbers)

    def text(self, values: Iterable[str]) -> RichText:
        """Return what stands for a text, given its value at each position."""
        column = tuple(map(escape, values))
        if len(set(column)) == 1:
            return RichText("", column[0])
        return RichText("", f"<${self._numbers.setdefault(column, len(self._numbers))}>")

    def place(self, percentages: Iterable[float]) -> str:
        """Return what stands for a position on a chart."""
        return self.text(map(written, percentages)).html
