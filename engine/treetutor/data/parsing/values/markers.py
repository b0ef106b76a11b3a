"""Markers: the ways in which people and programs write a missing value."""

import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa

from treetutor.data.cells import matches
from treetutor.data.schema import Flags


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


ALWAYS_MISSING = _words(
    r"? ?? n/a nan null <na> nat \n (null) (blank) #n/a #div/0! #value! #ref! #name? #num! #null!"
)
# North America, a minus grade: missing values among words only if the file's numbers use them so too.
SOMETIMES_MISSING = _words("na n.a. - -- --- – — ― . .. ...")
ANSWERS_AMONG_WORDS = _words(
    "none nil missing unknown undefined blank empty no_data not_available n.a n.d. nd n/d k.a. tbd ー "
    "없음 모름 미상 결측 결측치 무응답 미응답 미입력 해당없음 해당_없음 "
    "无 無 缺失 未知 不详 不詳 空 暂无 なし 無し 不明 欠損 欠測 未回答 無回答 該当なし"
)
INFINITIES = _words("inf -inf +inf infinity -infinity +infinity ∞ -∞")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def is_marker(text: str) -> bool:
    """Whether the text means a missing value when it stands among numbers or dates."""
    plain = _plain(text)
    return any(
        plain in words for words in (ALWAYS_MISSING, SOMETIMES_MISSING, ANSWERS_AMONG_WORDS, INFINITIES)
    )


def find_markers(distinct: pa.Array) -> Flags:
    found = matches(distinct, r"[^1-9]{1,16}")
    rows = np.flatnonzero(found)
    found[rows] = [is_marker(text) for text in distinct.take(rows).to_pylist()]
    return found


def missing_among_words(labels: Sequence[str], missing_elsewhere: Collection[str]) -> list[str]:
    """The labels that mean a missing value, given the markers that the file's other columns use."""
    words = [label for label in labels if not is_marker(label)]
    among_codes = len(words) > 1 and all(word.isupper() and 2 <= len(word) <= 5 for word in words)
    among_codes &= not {"YES", "NO", "TRUE", "MALE"} & set(words)
    among_signs = any(not any(map(str.isalnum, word)) for word in words)

    def is_missing(label: str) -> bool:
        if _plain(label) in SOMETIMES_MISSING and label in missing_elsewhere:
            return not (among_codes if label.isalpha() else among_signs)
        # Nan is also a name.
        return _plain(label) in ALWAYS_MISSING and label != "Nan"

    return [label for label in labels if is_missing(label)]
