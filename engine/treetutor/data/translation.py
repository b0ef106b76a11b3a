"""The names of a built-in or generated table's columns and categories in the current language.

A table is read under its original names and translated afterwards, so nothing that is learned depends on the
language. Whatever is stored, such as a link or a saved model, is first put back into the original names.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treetutor.data.options import ReadOptions
from treetutor.properties import cached_property
from treetutor.text.language import current_language, translations

Vocabulary = Mapping[str, Collection[str]]  # each column's name, with its categories

# Codes, such as the column x1 and the categories D1 and 0<=X<200, are the same in every language.
_WORD_IN_A_NAME, _WORD_IN_A_LABEL = re.compile(r"[^\W\d]{2}"), re.compile(r"[^\W\dA-Z]|[A-Z]{2}")


@dataclass(frozen=True)
class Translation:
    """What columns and their categories are called instead. Any that are not listed keep their names."""

    columns: tuple[tuple[str, str], ...] = ()  # name, new name
    labels: tuple[tuple[str, str, str], ...] = ()  # column's name, label, new label

    def __bool__(self) -> bool:
        return bool(self.columns or self.labels)

    @cached_property
    def _new_names(self) -> dict[str, str]:
        return dict(self.columns)

    @cached_property
    def _new_labels(self) -> dict[tuple[str, str], str]:
        return {(column, label): new for column, label, new in self.labels}

    @cached_property
    def inverse(self) -> "Translation":
        return Translation(
            tuple((new, name) for name, new in self.columns),
            tuple((self.column(column), new, label) for column, label, new in self.labels),
        )

    @property
    def words(self) -> dict[str, str]:
        """Every name and label, for a sentence that quotes one without saying which it is."""
        return {label: new for _, label, new in self.labels} | self._new_names

    def column(self, name: str) -> str:
        return self._new_names.get(name, name)

    def label(self, column: str, label: str) -> str:
        return self._new_labels.get((column, label), label)

    def typed(self, column: str, text: str) -> str:
        """Rename a label as somebody typed it, with any spaces around it."""
        return self._new_labels.get((column, text.strip()), text)

    def all_labels(self, column: str, labels: Collection[str]) -> tuple[str, ...]:
        return tuple(self.label(column, label) for label in labels)

    def frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Rename a frame's columns and categories. Their order stays; two that get one name merge."""
        if not self:
            return frame
        renamed = frame.copy()
        for name in frame.select_dtypes("category").columns:
            cells = frame[name].cat
            labels = pd.Index(self.all_labels(name, cells.categories))
            distinct = labels.unique()
            # A missing value's code is -1, and stays so.
            codes = np.append(distinct.get_indexer(labels), -1)[cells.codes]
            renamed[name] = pd.Categorical.from_codes(codes, distinct, cells.ordered)
        return renamed.rename(columns=self._new_names)

    def options(self, options: ReadOptions) -> ReadOptions:
        return options.with_columns(
            replace(
                one,
                name=self.column(one.name),
                order=self.all_labels(one.name, one.order),
                markers_as_labels=one.markers_as_labels and self.all_labels(one.name, one.markers_as_labels),
            )
            for one in options.columns
        )

    def keeping_apart(self, vocabulary: Vocabulary) -> "Translation":
        """Leave out the labels of a column where somebody has typed a new one that reads as a translation."""
        clashing = {
            column
            for column, _, new in self.labels
            if new in vocabulary.get(column, ()) and (column, new) not in self._new_labels
        }
        return replace(self, labels=tuple(entry for entry in self.labels if entry[0] not in clashing))


UNTRANSLATED = Translation()


def messages_of(table: str, vocabulary: Vocabulary) -> Iterator[tuple[str, str, str | None]]:
    """List what there is to translate: the context in the catalogue, the column, and any label."""
    for column, labels in vocabulary.items():
        if _WORD_IN_A_NAME.search(column):
            yield f"column of {table}", column, None
        for label in filter(_WORD_IN_A_LABEL.search, labels):
            yield f"value of {column} in {table}", column, label


def translation_of(table: str, vocabulary: Vocabulary) -> Translation:
    """Look up a table's words in the current language. `table` names it in the catalogue's contexts."""
    catalogue, columns, labels = translations(current_language()), [], []
    for context, column, label in messages_of(table, vocabulary):
        if label is None and (new := catalogue.pgettext(context, column)) != column:
            columns.append((column, new))
        elif label is not None and (new := catalogue.pgettext(context, label)) != label:
            labels.append((column, label, new))
    return Translation(tuple(columns), tuple(labels))
