"""Percentages. 77% is 0.77, which is also what a workbook holds in a cell that shows 77%."""

import pyarrow as pa
import pyarrow.compute as pc

from treetutor.data.cells import matches
from treetutor.data.options import PercentScale
from treetutor.data.parsing.values.numbers import typical_size
from treetutor.data.schema import Floats
from treetutor.data.table import Column

SIGN = "%"
# Halfway between the two scales, which are a factor of 100 apart.
_FAR = 10


def rescaled(values: Floats, old: PercentScale, new: PercentScale) -> Floats:
    """Change scale by moving the decimal point: 1.1 / 100 is not the 0.011 that a workbook holds."""
    if old == new:
        return values
    digits = pa.array(values).cast(pa.string())
    is_plain = matches(digits, r"-?[\d.]+")
    moved = pc.binary_join_element_wise(digits.filter(is_plain), "e2" if new > old else "e-2", "")
    result = values * (new / old)
    result[is_plain] = moved.cast(pa.float64()).to_numpy()
    return result


def _scale_of_bare(size: float, fraction: float) -> PercentScale:
    """Whether bare numbers of this size are written as 77 or as 0.77, beside percentages of that size."""
    return 100 if size > max(1, _FAR * fraction) else 1


def scales_like(like: Column, values: Floats, has_sign: bool) -> tuple[PercentScale, PercentScale]:
    """The scale of a second file's numbers, and that of the column which the model learned.

    Where only one of the two has the sign, their sizes tell the scale of the other.
    """
    size = typical_size(values) or 0.0
    if like.unit != SIGN:
        if not has_sign or like.typical_size is None:
            return 100, 100
        return 100, _scale_of_bare(like.typical_size, size / 100)
    if has_sign:
        return 100, like.percent_scale
    learned = like.typical_size or like.percent_scale / _FAR
    if like.percent_scale == 100:
        return 1 if size < learned / _FAR else 100, 100
    return _scale_of_bare(size, learned), 1
