"""Turning a column of text into categories."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
import pandas as pd

from treetutor.data.cells import ParsedColumn, RawColumn
from treetutor.data.limits import MAX_CATEGORIES
from treetutor.data.options import ColumnOptions
from treetutor.data.parsing.values.intervals import in_interval_order
from treetutor.data.parsing.values.labels import case_matters, label_spellings, order_labels
from treetutor.data.parsing.values.markers import is_marker, missing_among_words
from treetutor.data.spellings import all_numbers
from treetutor.data.table import Column
from treetutor.text.messages import Message, all_named, named, sentences, tr

# With more spellings than this, no merging could bring a column within the limit.
MOST_SPELLINGS = 10 * MAX_CATEGORIES


def categories_verbatim(cells: RawColumn) -> ParsedColumn:
    """Read every distinct text as a category of its own."""
    labels = pd.Index(cells.coded.dictionary.to_pandas(), dtype="str")
    values = pd.Categorical.from_codes(cells.codes, labels, validate=False)
    return ParsedColumn(values, Column(cells.name, "category", merge_labels=False))


def _missing_markers(
    spellings: list[str], cells: RawColumn, chosen: ColumnOptions, missing_elsewhere: Collection[str]
) -> list[str]:
    markers = [spelling for spelling in spellings if is_marker(spelling)]
    if chosen.markers_are_gaps is not None:
        return markers if chosen.markers_are_gaps else []
    if chosen.markers_as_labels is not None:
        return [marker for marker in markers if marker not in (*chosen.markers_as_labels, *chosen.order)]
    if cells.kind == "category":
        return []
    others = set(spellings).difference(markers)
    missing = markers if others and all_numbers(others) else missing_among_words(spellings, missing_elsewhere)
    return [marker for marker in missing if marker not in chosen.order]


def read_categories(
    cells: RawColumn,
    chosen: ColumnOptions,
    missing_elsewhere: Collection[str],
    known_missing: Collection[str] = (),
    order_intervals: bool = True,
) -> ParsedColumn:
    if len(cells.coded.dictionary) > MOST_SPELLINGS:
        return categories_verbatim(cells)
    spellings: list[str] = cells.coded.dictionary.to_pylist()
    codes = cells.codes
    missing = {*known_missing, *_missing_markers(spellings, cells, chosen, missing_elsewhere)}
    sizes = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:].tolist()
    counts = {
        spelling: size for spelling, size in zip(spellings, sizes, strict=True) if spelling not in missing
    }
    known = list(dict.fromkeys([*chosen.order, *cells.order]))
    if (merge := chosen.merge_labels) is None:
        merge = not (_differing_in_capitals(cells.order) or case_matters([*known, *counts]))
    label_of = label_spellings(counts, known, merge)
    labels = order_labels(label_of.values(), known)
    if order_intervals and not known:
        labels = in_interval_order(labels) or labels

    position = {label: code for code, label in enumerate(labels)}
    recoded = np.array([*(position[label_of[text]] if text in label_of else -1 for text in spellings), -1])
    values = pd.Categorical.from_codes(
        recoded.astype(np.int32).take(codes), pd.Index(labels, dtype="str"), validate=False
    )
    markers = tuple(spelling for spelling in spellings if is_marker(spelling))
    column = Column(
        cells.name,
        "category",
        labels=tuple(labels),
        markers=markers,
        markers_as_labels=tuple(marker for marker in markers if marker not in missing),
        merge_labels=merge,
    )
    return ParsedColumn(values, column, _merging_notes(cells.name, label_of))


def _alike(texts: Iterable[str], likeness: Callable[[str], str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for text in dict.fromkeys(texts):
        groups.setdefault(likeness(text), []).append(text)
    return [group for group in groups.values() if len(group) > 1]


def _differing_in_capitals(labels: Iterable[str]) -> list[list[str]]:
    return _alike(labels, str.casefold)


def _merging_notes(name: str, label_of: dict[str, str]) -> tuple[str, ...]:
    verdicts = {
        Message("In {column}, {values} are read as one category."): _alike(label_of, label_of.__getitem__),
        Message("In {column}, {values} are read as different categories."): _differing_in_capitals(
            label_of.values()
        ),
    }
    return tuple(
        sentences(
            verdict.tr(column=named(name), values=all_named(groups[0])),
            tr("The same applies to other values.") if groups[1:] else "",
        ).text
        for verdict, groups in verdicts.items()
        if groups
    )
