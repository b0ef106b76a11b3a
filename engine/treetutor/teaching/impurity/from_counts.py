"""The impurity of bare counts, computed by the grower's own functions, and its curves and contours."""

from collections.abc import Sequence
from functools import cache
from string import ascii_uppercase
from typing import Literal, get_args

import numpy as np

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.explain.growing.terms import IMPURITY_TITLES
from treetutor.explain.working import Working
from treetutor.growing.algorithms import CriterionName
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.splitting.criteria import Criterion, impurity
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.text.messages import Message

ClassMeasure = Literal["entropy", "gini", "error"]
MEASURES: dict[ClassMeasure, Message] = {name: IMPURITY_TITLES[name] for name in get_args(ClassMeasure)}

# Closer together at the ends, where entropy is steepest.
SHARES: Floats = (1 - np.cos(np.linspace(0, np.pi, 121))) / 2
_POINTS_ON_A_SIDE, _POINTS_ON_A_RAY = 30, 40


def root_working(table: EncodedTable, settings: Settings) -> Working:
    return Working(Replay(table, settings, grow(table, settings)), 0)


def split_working(branches: Sequence[Counts], criterion: CriterionName) -> Working:
    """The working for a split given as counts. Its table has a weighted row for each branch and class."""
    n_classes = len(branches[0])
    levels = tuple(str(number) for number in range(1, len(branches) + 1))
    schema = Schema((Attribute("Branch", "category", levels),), "Class", tuple(ascii_uppercase[:n_classes]))
    branch, label = np.indices((len(branches), n_classes), np.float64).reshape(2, -1)
    table = table_of(schema, branch[None, :].copy(), label.copy(), np.ravel(branches))
    return root_working(table, Settings("id3", criterion, max_depth=1))


def numbers_working(numbers: Sequence[float]) -> Working:
    """The working for a regression node with these targets."""
    schema = Schema((Attribute("Branch", "category", ("1",)),), "y")
    table = table_of(schema, np.zeros((1, len(numbers))), np.array(numbers, np.float64), None)
    return root_working(table, Settings("cart", max_depth=0))


def impurity_of_counts(measure: str, counts: Sequence[float] | Floats) -> float:
    """The entropy, Gini impurity or error of a node with these class counts."""
    tally = np.array(counts, np.float64)
    return float(impurity(Criterion[measure.upper()], tally, float(tally.sum()), 0.0))


@cache
def two_class_curve(measure: ClassMeasure) -> Floats:
    """The impurity of two classes at each of SHARES."""
    return np.array([impurity_of_counts(measure, (share, 1 - share)) for share in SHARES])


def contour(measure: ClassMeasure, level: float) -> Floats:
    """The contour line of three-class impurity at this level, as three class shares for each point."""
    directions, reaches, heights = _rays(measure)
    # Impurity only falls on the way out from the even mix, so each ray crosses a level once.
    reach = [np.interp(-level, -along, reaches) for along in heights]
    rim: Floats = 1 / 3 + np.array(reach)[:, None] * directions
    return rim


@cache
def _rays(measure: ClassMeasure) -> tuple[Floats, Floats, Floats]:
    """Rays from the even mix to the triangle's edge: their directions, steps and impurity at each step."""
    along = np.linspace(0, 1, _POINTS_ON_A_SIDE + 1)[:, None]
    corners = np.eye(3)
    edge = np.concatenate([(1 - along) * corners[at] + along * corners[(at + 1) % 3] for at in range(3)])
    reaches = np.linspace(0, 1, _POINTS_ON_A_RAY)
    heights = [
        [impurity_of_counts(measure, (1 - reach) / 3 + reach * end) for reach in reaches] for end in edge
    ]
    return edge - 1 / 3, reaches, np.array(heights)
