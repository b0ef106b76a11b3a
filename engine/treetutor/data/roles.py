"""Which columns a tree should not split on: identifiers, free text and empty ones."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treetutor.data.cells import SAMPLE
from treetutor.data.labels import appearance
from treetutor.data.limits import MAX_CATEGORIES
from treetutor.data.numbers import are_whole

_IDENTIFIER_NAME = re.compile(
    r"(^| )([crstup]?id|uuid|guid|no|nr|idx|index|key|serial|code|number)$|^id |^unnamed|^[#№]$"
    r"|^(row|user|customer|student|patient|passenger|order|record|sample|item|case) ?(id|no|num)?$"
    r"|(번호|순번|연번|학번|사번|아이디|코드|编号|編號|序号|序號|学号|學號|工号|号码|番号|連番|通番|項番|コード)$"
    r"|[^ -~]id$"
)
# These words also end the names of measurements: body mass index, atomic number.
_WEAK_IDENTIFIER_NAME = re.compile(r". (index|number)$")
_MEASUREMENT_NAME = re.compile(
    r"^[a-hl-mp-z] ?\d*$|\b(age|hours?|time|years?|dose|size|length|height|weight|depth|level|score"
    r"|temp|temperature|distance|position|experience|count|feature)\b"
    r"|나이|시간|경력|점수|年龄|年齡|年齢|时间|時間"
)
_FEWEST_ROWS_TO_TELL = 5


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", appearance(name))
    return re.sub(r"[\s_.:-]+", " ", spaced).strip().casefold()


def _numbers_identify(name: str, named: bool, first: bool, values: NDArray[np.float64]) -> bool:
    words = _words(name)
    says_so = bool(_IDENTIFIER_NAME.search(words))
    if not (says_so or first or not named) or not are_whole(values):
        return False
    if len(pd.unique(values[:SAMPLE])) < len(values[:SAMPLE]) / 2:
        return False
    distinct = len(pd.unique(values))
    if distinct < max(3, 0.9 * len(values)):
        return False
    # Rows left out for want of a target leave holes in a count.
    dense = np.ptp(values) < 1.25 * len(values)
    if says_so:
        return bool(dense or first or not _WEAK_IDENTIFIER_NAME.search(words))
    if named and _MEASUREMENT_NAME.search(words):
        return False
    in_order = (np.diff(values) > 0).all() or (np.diff(values) < 0).all()
    from_the_start = values.min() in (0, 1) or not named
    return bool(distinct == len(values) and dense and from_the_start and (in_order or len(values) >= 20))


def why_set_aside(values: pd.Series, *, named: bool, first: bool, blank_heading: bool) -> str | None:
    """Why a tree should not split on this column, or None if it may."""
    name = str(values.name)
    if not isinstance(labels := values.array, pd.Categorical):
        array = values.to_numpy()
        gaps = np.isnan(array)
        if gaps.all():
            return "it is empty"
        if array.dtype != np.float64:
            return None
        numbers = array[~gaps] if gaps.any() else array
        is_index = blank_heading and first and are_whole(numbers) and len(pd.unique(numbers)) == len(numbers)
        return (
            "it only numbers the rows" if is_index or _numbers_identify(name, named, first, numbers) else None
        )
    sizes = np.bincount(labels.codes + np.int32(1))[1:]
    known, distinct = sizes.sum(), np.count_nonzero(sizes)
    if not known:
        return "it is empty"
    fewest = 3 if _IDENTIFIER_NAME.search(_words(name)) else _FEWEST_ROWS_TO_TELL
    if distinct == known >= max(fewest, min(len(values) / 2, 20)):
        return "it is different in every row, like an identifier"
    if distinct > MAX_CATEGORIES:
        return f"it has {distinct:,} different values, over the limit of {MAX_CATEGORIES:,} categories"
    if distinct > known * (0.5 if distinct > 100 else 0.85) and distinct >= 12:
        return "nearly every row has a value of its own, like a name or free text"
    return None
