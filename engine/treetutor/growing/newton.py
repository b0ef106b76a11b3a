"""Setting the grower up for a tree of Newton boosting, which is fitted to gradients and Hessians."""

import math
from dataclasses import dataclass

import numpy as np

from treetutor.data.schema import Floats
from treetutor.growing.settings import Settings
from treetutor.jit.compiling import Kernel, without_enums
from treetutor.splitting.choices import Choices, Placement
from treetutor.splitting.newton import SMALLEST_GAIN
from treetutor.splitting.rows import Training
from treetutor.tree.arrays import MissingPolicy

_EXACT_BITS = 52
_ROWS_PER_CELL = 10


@dataclass(frozen=True, kw_only=True)
class NewtonTreeSettings(Settings):
    reg_lambda: float
    reg_alpha: float
    min_child_weight: float
    min_split_gain: float = 0.0  # γ, if it is applied while growing
    incomplete: tuple[int, ...] = ()  # the attributes that some training row lacks
    left_out: tuple[int, ...] = ()  # the attributes that were not drawn for this tree


def weights_and_targets(row_weights: Floats, gradients: Floats, hessians: Floats) -> tuple[Floats, Floats]:
    """The grower's weights h and targets −g/h. Both g and h are first multiplied by the row's weight.

    Each h is rounded up to a multiple of the last bit of their sum, so that sums of them are exact. A bin
    or a side that holds no row then has H = 0, even if that was found by subtraction.
    """
    weights, targets = hessians * row_weights, np.empty(len(row_weights))
    unit = math.ldexp(1.0, math.frexp(float(weights.sum()))[1] - _EXACT_BITS)
    _round_and_divide.sized_for(len(weights) // _ROWS_PER_CELL)(
        unit, row_weights, gradients, weights, targets
    )
    return weights, targets


@Kernel
def _round_and_divide(
    unit: float, row_weights: Floats, gradients: Floats, weights: Floats, targets: Floats
) -> None:
    for row in range(len(weights)):
        weights[row] = np.ceil(weights[row] / unit) * unit
        targets[row] = gradients[row] * row_weights[row] / -max(weights[row], unit)


def for_newton(
    training: Training, choices: Choices, settings: NewtonTreeSettings
) -> tuple[Training, Choices]:
    """Change what was prepared for a regression tree."""
    has_missing = np.zeros(len(training.values), np.bool_)
    has_missing[list(settings.incomplete)] = True
    left_out = set(settings.left_out)
    drawn = [index for index in training.preference.tolist() if index not in left_out]
    choices = choices._replace(
        is_newton=True,
        has_exact_sums=True,
        reg_lambda=float(settings.reg_lambda),
        reg_alpha=float(settings.reg_alpha),
        min_child_weight=float(settings.min_child_weight),
        min_weighted_gain=max(float(settings.min_split_gain), SMALLEST_GAIN),
        splits_on_zero_gain=False,
        placement=Placement.MIDPOINT_STRICT,
        missing_policy=MissingPolicy.DEFAULT_BRANCH,
    )
    training = training._replace(has_missing=has_missing, preference=np.array(drawn, np.int64))
    return training, without_enums(choices)
