"""A pipeline's trees, rewritten to test the columns that go into the pipeline and not those that come out."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np

from treetutor.data.schema import Attribute, Floats
from treetutor.importers.model import ImportedModel
from treetutor.importers.stored import StoredModel, StoredTree
from treetutor.tree.arrays import NONE
from treetutor.tree.conditions import ABOVE_ALL
from treetutor.tree.routing import branch_by_test
from treetutor.tree.tree import Tree

_DIGITS = 8


@dataclass(frozen=True)
class InputColumn:
    """A column, and the model's attributes for each value `tried` in it: its categories, or two numbers."""

    attribute: Attribute
    tried: list[Any]
    outputs: Floats  # by the model's attribute and the value tried
    if_missing: Floats | None
    numbers: Floats  # its distinct values in the given rows, sorted, in their own precision
    outputs_for: Callable[[Any], Floats]  # as `outputs`, for other values

    @property
    def feeds(self) -> list[int]:
        """The model's attributes that change with this column."""
        seen = self.outputs if self.if_missing is None else np.column_stack([self.outputs, self.if_missing])
        seen = np.nan_to_num(seen, nan=np.inf)
        return [int(index) for index in np.flatnonzero((seen != seen[:, :1]).any(axis=1))]


def on_input_columns(model: ImportedModel, columns: list[InputColumn], has_names: bool) -> StoredModel:
    """Raises KeyError if a tree tests an attribute that none of the columns feeds."""
    columns = [column for column in columns if column.feeds or not has_names]
    sources = {output: index for index, column in enumerate(columns) for output in column.feeds}
    splits = np.concatenate([tree.splits for tree in model.trees])
    splits = splits[(splits["first_level"] == NONE) & (np.abs(splits["threshold"]) < ABOVE_ALL)]
    moved = {}
    for output in np.unique(splits["attribute"]).tolist():
        if not (column := columns[sources[output]]).attribute.is_category:
            own = np.unique(splits["threshold"][splits["attribute"] == output])
            moved[output] = _input_thresholds(column, output, own, model.stored.strict)
    trees = zip(model.trees, model.stored.trees, strict=True)
    changes = {
        "attributes": tuple(column.attribute for column in columns),
        "has_names": has_names,
        "single_precision": False,  # our trees' thresholds already allow for it
        "trees": tuple(_rewritten(tree, stored, columns, sources, moved) for tree, stored in trees),
    }
    return model.stored.model_copy(update=changes)


def _rewritten(
    tree: Tree,
    stored: StoredTree,
    columns: list[InputColumn],
    sources: dict[int, int],
    moved: dict[int, dict[float, float]],
) -> StoredTree:
    attributes, thresholds = stored.attribute.copy(), stored.threshold.copy()
    missing_left, left_levels = stored.missing_left.copy(), {}
    for node in tree.nodes[tree.nodes["n_children"] > 0]:
        test, number = tree.arrays.tests[node["first_test"]], int(node["origin"])
        attributes[number] = sources[int(test.attribute)]
        column = columns[attributes[number]]
        outputs = column.outputs[test.attribute]
        if column.if_missing is not None:
            missing_left[number] = _goes_left(tree, test, column.if_missing[test.attribute])
        if column.attribute.is_category:
            left_levels[number] = [
                code for code, value in enumerate(outputs) if _goes_left(tree, test, value)
            ]
        elif abs(test.threshold) < ABOVE_ALL:
            thresholds[number] = moved[int(test.attribute)][test.threshold]
    changes = {"attribute": attributes, "threshold": thresholds, "missing_left": missing_left}
    return stored.model_copy(update=changes | {"left_levels": left_levels})


def _input_thresholds(
    column: InputColumn, output: int, thresholds: Floats, is_strict: bool
) -> dict[float, float]:
    """Map thresholds on one of the model's attributes to thresholds on the column that feeds it.

    The steps round, which decides the side of a value at a threshold. So the nearest round number and the
    nearest given ones are sent through the steps, and the threshold is kept between those of the two sides.
    """
    (low, high), (low_output, high_output), numbers = column.tried, column.outputs[output], column.numbers
    slope = (high_output - low_output) / (high - low)
    estimates = (thresholds - (low_output - slope * low)) / slope
    digits = min(np.finfo(numbers.dtype).precision, _DIGITS)
    decimals = digits - int(np.ceil(np.log10(np.abs(numbers).max() or 1)))
    above = np.searchsorted(numbers, estimates)
    nearest = numbers.take([above - 1, above], mode="clip")
    tried = np.union1d(estimates.round(decimals).astype(numbers.dtype), nearest)
    n_left = np.searchsorted(column.outputs_for(tried)[output], thresholds, "left" if is_strict else "right")
    bounds = np.concatenate([[-np.inf], tried, [np.inf]])
    left, right = bounds[n_left], bounds[n_left + 1]
    limits = (np.nextafter(left, right), right) if is_strict else (left, np.nextafter(right, left))
    known, kept = np.union1d(bounds, numbers), estimates.clip(*limits).tolist()
    return {old: _shortened(new, is_strict, known) for old, new in zip(thresholds, kept, strict=True)}


def _shortened(threshold: float, is_strict: bool, numbers: Floats) -> float:
    """Round a threshold so that no value of up to eight digits, and none of `numbers`, changes sides."""
    short = float(
        Context(_DIGITS, ROUND_CEILING if is_strict else ROUND_FLOOR).create_decimal(repr(threshold))
    )
    before, after = np.searchsorted(numbers, [threshold, short], "left" if is_strict else "right")
    return short if before == after else threshold


def _goes_left(tree: Tree, test: Any, value: float) -> bool:
    return bool((test.larger_branch if np.isnan(value) else branch_by_test(tree.arrays, test, value)) == 0)
