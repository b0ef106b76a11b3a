"""A pipeline's trees, rewritten to test the columns that go into the pipeline and not those that come out."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

import numpy as np

from treetutor.data.schema import Attribute, Floats
from treetutor.importers.model import ImportedModel
from treetutor.importers.stored import StoredModel, StoredTree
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
    numbers: Floats  # its values in the given rows, sorted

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
    trees = zip(model.trees, model.stored.trees, strict=True)
    changes = {
        "attributes": tuple(column.attribute for column in columns),
        "has_names": has_names,
        "single_precision": False,  # our trees' thresholds already allow for it
        "trees": tuple(_rewritten(tree, stored, columns, sources) for tree, stored in trees),
    }
    return model.stored.model_copy(update=changes)


def _rewritten(
    tree: Tree, stored: StoredTree, columns: list[InputColumn], sources: dict[int, int]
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
        elif test.threshold < ABOVE_ALL:
            slope = (outputs[1] - outputs[0]) / (column.tried[1] - column.tried[0])
            exact = (test.threshold - (outputs[0] - slope * column.tried[0])) / slope
            thresholds[number] = _shortened(float(exact), tree.arrays.strict, column.numbers)
    changes = {"attribute": attributes, "threshold": thresholds, "missing_left": missing_left}
    return stored.model_copy(update=changes | {"left_levels": left_levels})


def _shortened(threshold: float, is_strict: bool, numbers: Floats) -> float:
    """Round a threshold so that no value of up to eight digits, and none of `numbers`, changes sides."""
    short = float(
        Context(_DIGITS, ROUND_CEILING if is_strict else ROUND_FLOOR).create_decimal(repr(threshold))
    )
    before, after = np.searchsorted(numbers, [threshold, short], "left" if is_strict else "right")
    return short if before == after else threshold


def _goes_left(tree: Tree, test: Any, value: float) -> bool:
    return bool((test.larger_branch if np.isnan(value) else branch_by_test(tree.arrays, test, value)) == 0)
