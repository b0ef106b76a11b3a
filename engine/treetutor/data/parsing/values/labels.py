"""Which spellings are one category, and the order of the categories."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import as_mask
from treetutor.data.spellings import (
    OTHER_WIDTH,
    all_numbers,
    label_key,
    normalise_text_width,
    normalised_text,
    number_label,
)

_GENOTYPE = re.compile(r"(([a-z])\2)+")
_LETTER_ANSWERS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"o", "x"})


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def normalise_width(text: pa.Array) -> pa.Array:
    """Turn full-width digits and signs into ordinary ones."""
    if not as_mask(pc.match_substring_regex(text, OTHER_WIDTH.pattern)).any():
        return text
    return pa.array([cell and normalise_text_width(cell) for cell in text.to_pylist()], pa.string())


def case_matters(spellings: Iterable[str]) -> bool:
    """Whether capitals tell labels apart, as in AA, Aa and aa, or are chance, as in Yes and yes."""
    groups = defaultdict(set)
    for spelling in map(normalised_text, spellings):
        groups[spelling.casefold()].add(spelling)
    letters = {folded for folded in groups if len(folded) == 1 and folded.isalpha()}

    def is_symbol(folded: str, forms: set[str]) -> bool:
        if len(folded) == 1:
            return not any(letters <= answers for answers in _LETTER_ANSWERS)
        small_then_capital = len(folded) == 2 and any(f[0].islower() and f[1].isupper() for f in forms)
        return small_then_capital or bool(_GENOTYPE.fullmatch(folded))

    return any(is_symbol(folded, forms) for folded, forms in groups.items() if len(forms) > 1)


def label_spellings(counts: dict[str, int], known: Sequence[str], merge: bool) -> dict[str, str]:
    """Give each spelling its label: a known one if it matches, else the commonest of its like."""
    numeric = all_numbers(known or counts)
    key_of = partial(label_key, merge=merge, numeric=numeric)
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in counts.items():
        shown = number_label(spelling) if numeric and all_numbers([spelling]) else composed(spelling)
        groups[key_of(spelling)][shown] += count
    labels = {key: forms.most_common(1)[0][0] for key, forms in groups.items()}
    labels |= {key_of(label): label for label in reversed(known)}
    exact = set(known)
    return {spelling: spelling if spelling in exact else labels[key_of(spelling)] for spelling in counts}


def order_labels(labels: Iterable[str], known: Sequence[str]) -> list[str]:
    """Order labels: the known first, then the others by value if all are numbers, else as they appear."""
    found = list(dict.fromkeys(labels))
    if all_numbers(found):
        found.sort(key=lambda label: float(normalised_text(label).replace(",", ".")))
    return list(dict.fromkeys([*known, *found]))
