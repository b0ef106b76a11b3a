"""Figures that change as a cut is dragged. They are all written beforehand, and the browser picks one."""

from collections.abc import Iterable

from treetutor.text.markup import RichText, escape


class Slots:
    """Collects a `Preview`'s slots. A user's text cannot look like one, because it is escaped."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    @property
    def columns(self) -> list[str]:
        return list(self._numbers)

    def text(self, values: Iterable[str]) -> RichText:
        """Return what stands for a figure, given its value at each position. No value may hold a "|"."""
        column = list(values)
        if len(set(column)) == 1:
            return RichText("", escape(column[0]))
        return RichText("", f"<${self._numbers.setdefault(escape('|'.join(column)), len(self._numbers))}>")

    def place(self, percentages: Iterable[float], decimals: int = 0) -> str:
        """Return what stands for a position on a chart. Whole percentages suit a small one."""
        return self.text([f"{percentage:.{decimals}f}" for percentage in percentages]).html
