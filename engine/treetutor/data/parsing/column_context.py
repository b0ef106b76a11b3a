"""One column with what is known about it, and the handling of cells that do not fit its kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treetutor.data.cells import RawColumn, RawTable, matches
from treetutor.data.errors import AmbiguousTableError, Caution, TableError
from treetutor.data.options import Kind, ReadOptions
from treetutor.data.parsing.conventions import FileConventions
from treetutor.data.parsing.values.markers import find_markers
from treetutor.data.schema import Flags
from treetutor.data.table import Column
from treetutor.text.messages import Message, all_named, named, quoted, sentences, tr

_MISFIT = {
    "number": Message("{cell} is not a number, unlike the rest of the column."),
    "date": Message("{cell} is not a date, unlike the rest of the column."),
}
_NONE_FIT = {
    "number": Message("{column} holds no numbers, but values such as {values}. Read it as categories."),
    "date": Message("{column} holds no dates, but values such as {values}. Read it as categories."),
}
_READ_AS_MISSING = {
    "number": Message("In {column}, values that are not numbers are read as missing: {values}."),
    "date": Message("In {column}, values that are not dates are read as missing: {values}."),
}


class ColumnContext:
    """One column of a raw table. `like` is the same column of a table read earlier."""

    def __init__(
        self,
        cells: RawColumn,
        raw: RawTable,
        options: ReadOptions,
        conventions: FileConventions,
        like: Column | None = None,
    ) -> None:
        self.cells, self.raw, self.options = cells, raw, options
        self.conventions, self.like = conventions, like
        self.name = cells.name
        self.chosen = options.column(cells.name)
        self.kind = like.kind if like else self.chosen.kind or cells.kind
        self.chosen_decimal = cells.decimal or self.chosen.decimal or options.decimal

    def too_few_fit(self, valid: Flags) -> bool:
        """Whether so few distinct values fit a kind that the column is not worth trying as one."""
        return self.kind is None and bool(not valid.any() or (len(valid) > 20 and valid.mean() < 0.5))

    def check_misfits(self, valid: Flags, kind: Kind) -> tuple[tuple[str, ...], list[str]] | None:
        """The markers among the values not of this kind, and notes; None if the column is another kind."""
        distinct = self.cells.coded.dictionary
        markers = ~valid & find_markers(distinct)
        misfits = ~valid & ~markers
        found = tuple(distinct.filter(markers).to_pylist())
        if not misfits.any():
            return found, []
        misfit_rows = int(self.by_row(misfits, False).sum())
        if self.kind is None and not self._look_like_typos(valid, misfits, misfit_rows, kind):
            return None
        if self.chosen.kind != kind:
            choices = {tr("Read such values as missing"): self.options.with_column(self.name, kind=kind)}
            if self.kind is None:
                as_categories = self.options.with_column(self.name, kind="category")
                choices[tr("Read the column as categories")] = as_categories
            advice = tr(
                "There is {n:,} such cell. Correct it, or choose how to read it.",
                "There are {n:,} such cells. Correct them, or choose how to read them.",
                n=misfit_rows,
            )
            misfit = _MISFIT[kind].tr(cell=self.example(int(misfits.argmax())))
            raise AmbiguousTableError(sentences(misfit, advice).text, choices)
        slots = {"column": named(self.name), "values": all_named(distinct.filter(misfits).to_pylist(), 4)}
        if not valid.any() and not self.like:
            raise TableError(_NONE_FIT[kind].tr(**slots))
        return found, [Caution(_READ_AS_MISSING[kind].tr(**slots))]

    def _look_like_typos(self, valid: Flags, misfits: Flags, misfit_rows: int, kind: Kind) -> bool:
        """Tell a typo among measurements from a scale such as 2, 4, more."""
        good_rows, good = int(self.by_row(valid, False).sum()), int(valid.sum())
        has_fractions = matches(self.cells.coded.dictionary, r"-?\d*[.,]\d+").any()
        varied = kind == "date" or good > 20 or (good >= 4 and (good > good_rows / 2 or has_fractions))
        few = misfit_rows <= good_rows / 9 or (misfits.sum() <= 2 and misfit_rows < good_rows)
        return bool(varied and few)

    def by_row(self, by_distinct: NDArray[Any], if_empty: Any) -> NDArray[Any]:
        return np.append(by_distinct, if_empty)[self.cells.codes]

    def example(self, distinct_index: int) -> str:
        place = self.raw.place(int((self.cells.codes == distinct_index).argmax()))
        text = self.cells.coded.dictionary[distinct_index].as_py()
        return tr("{text} (column {column}, {line})", text=quoted(text), column=named(self.name), line=place)
