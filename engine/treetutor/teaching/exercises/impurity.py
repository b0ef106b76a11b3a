"""Exercises on entropy, gain, gain ratio and Gini impurity."""

from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Flags
from treetutor.explain.writing import paragraph
from treetutor.growing.settings import Settings
from treetutor.teaching.exercises.material import Material
from treetutor.teaching.exercises.node_questions import impurity_question
from treetutor.teaching.exercises.records import Problem

_ENTROPY = Settings("id3", max_depth=1)
_FEWEST_ROWS_AT_A_NODE = 3


class Branch(NamedTuple):
    rows: Flags
    whose: str


def entropy(material: Material, rng: np.random.Generator) -> Problem:
    whole = material.working(_ENTROPY)
    questions = [impurity_question(whole, "the whole table")]
    for branch in _mixed_branches(material, rng)[:2]:
        questions.append(impurity_question(material.working(_ENTROPY, branch.rows), branch.whose, whole))
    statement = paragraph("Measure how mixed {} is, in bits.", material.table.schema.target)
    return Problem(material.frame, statement, tuple(questions))


def _mixed_branches(material: Material, rng: np.random.Generator) -> list[Branch]:
    """Parts of the table that one condition picks out and that hold more than one class, shuffled."""
    whole, table, found = material.working(_ENTROPY), material.table, []
    for candidate in whole.by_attribute:
        if not candidate.has_split:
            continue
        column, attribute = table.values[candidate.index], candidate.attribute
        for side, condition in enumerate(whole.split(candidate.index).conditions):
            rows = column == side if attribute.is_category else (column > condition.threshold) == side
            if _FEWEST_ROWS_AT_A_NODE <= rows.sum() < len(rows) and np.ptp(table.targets[rows]):
                found.append(Branch(rows, f"the rows with {condition}"))
    return [found[index] for index in rng.permutation(len(found))]
