"""Upper confidence limits on a leaf's error rate, from its N rows and E errors. Both may be fractional."""

import math
from enum import IntEnum
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from treetutor.growing.settings import Settings
from treetutor.jit.compiling import jitable
from treetutor.pruning.settings import Pruning

# J48 prefers the smaller tree unless the larger one saves more than this many estimated errors.
J48_SLACK = 0.1
# C5.0 reads z off straight lines between these points, so 25% gives 0.6925 and not 0.6745.
_C50_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1)
_C50_DEVIATIONS = (4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)
C50_SHARE_WHEN_MOSTLY_WRONG = 0.67
C50_NO_ERRORS, C50_ONE_ERROR = 1e-6, 0.9999
_PRECISION = 1e-14
_MOST_NEWTON_STEPS = 200
_MOST_FRACTION_TERMS = 100_000


class Limit(IntEnum):
    J48 = 0
    NORMAL = 1
    BINOMIAL = 2
    C50 = 3


class Pessimism(NamedTuple):
    """Which upper limit to use, and the errors (`slack`) that a larger tree must save to be kept."""

    limit: Limit
    confidence: float
    z: float
    slack: float


def pessimism_of(pruning: Pruning) -> Pessimism:
    limit = Limit[pruning.formula.upper()]
    z = pruning.z if limit == Limit.NORMAL and pruning.z is not None else z_for(pruning.confidence)
    return Pessimism(limit, float(pruning.confidence), float(z), J48_SLACK if limit == Limit.J48 else 0.0)


def pessimism_for(settings: Settings, pruning: Pruning) -> Pessimism:
    """The rule that the algorithm really uses: C5.0 has its own formula, whichever was asked for."""
    if not settings.preset.has_c50_steps:
        return pessimism_of(pruning)
    z = float(np.interp(pruning.confidence, _C50_CONFIDENCES, _C50_DEVIATIONS))
    return Pessimism(Limit.C50, float(pruning.confidence), z, J48_SLACK)


def z_for(confidence: float) -> float:
    """The number of standard deviations that leaves this much probability in the upper tail."""
    return abs(NormalDist().inv_cdf(confidence))


@jitable
def estimated_errors(n: float, errors: float, pessimism: Pessimism) -> float:
    return n * upper_limit(n, errors, pessimism)


@jitable
def upper_limit(n: float, errors: float, pessimism: Pessimism) -> float:
    """The upper confidence limit on a leaf's error rate. An empty leaf has the limit 0."""
    if n <= 0:
        return 0.0
    if pessimism.limit == Limit.NORMAL:
        return normal_limit(n, errors, pessimism.z)
    if pessimism.limit == Limit.BINOMIAL:
        return binomial_limit(n, errors, pessimism.confidence)
    if pessimism.limit == Limit.C50:
        return c50_limit(n, errors, pessimism.confidence, pessimism.z)
    return j48_limit(n, errors, pessimism.confidence, pessimism.z)


@jitable
def normal_limit(n: float, errors: float, z: float) -> float:
    """The books' normal approximation, with f = E / N."""
    f = errors / n
    return (f + z * z / (2 * n) + z * math.sqrt(f * (1 - f) / n + (z / (2 * n)) ** 2)) / (1 + z * z / n)


@jitable
def j48_limit(n: float, errors: float, confidence: float, z: float) -> float:
    """J48's limit: exact at E = 0, the normal approximation of E + ½ from E = 1 on, and linear between."""
    if errors >= 1:
        return _corrected_limit(n, errors, z)
    without_errors = _limit_without_errors(n, confidence)
    return without_errors + errors * (_corrected_limit(n, 1.0, z) - without_errors)


@jitable
def _corrected_limit(n: float, errors: float, z: float) -> float:
    return normal_limit(n, errors + 0.5, z) if errors + 0.5 < n else max(n, errors) / n


@jitable
def c50_limit(n: float, errors: float, confidence: float, z: float) -> float:
    """As J48's, except for leaves so light that half an error more would make every row wrong."""
    without_errors = _limit_without_errors(n, confidence)
    if errors < C50_NO_ERRORS:
        return without_errors
    if n > 1 and errors < C50_ONE_ERROR:
        return without_errors + errors * (_c50_corrected_limit(n, 1.0, z) - without_errors)
    return _c50_corrected_limit(n, errors, z)


@jitable
def _c50_corrected_limit(n: float, errors: float, z: float) -> float:
    if errors + 0.5 >= n:
        return (errors + C50_SHARE_WHEN_MOSTLY_WRONG * (n - errors)) / n
    return normal_limit(n, errors + 0.5, z)


@jitable
def _limit_without_errors(n: float, confidence: float) -> float:
    return 1 - math.pow(confidence, 1 / n)


@jitable
def binomial_limit(n: float, errors: float, confidence: float) -> float:
    """The error rate at which E or fewer errors in N rows have probability `confidence`.

    That is a quantile of the beta distribution. SciPy has it, but compiled code cannot call SciPy.
    """
    if errors <= 0:
        return _limit_without_errors(n, confidence)
    if errors >= n:
        return 1.0
    a, b = errors + 1, n - errors
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    low, rate, high = 0.0, a / (a + b), 1.0
    for _ in range(_MOST_NEWTON_STEPS):
        if not low < rate < high:
            break
        height = math.exp(a * math.log(rate) + b * math.log1p(-rate) - log_beta)
        excess = confidence - _beta_upper_tail(a, b, rate, height)
        low, high = (low, rate) if excess > 0 else (rate, high)
        step = excess * rate * (1 - rate) / height if height > 0 else math.inf
        if abs(step) <= _PRECISION * rate:
            break
        rate = rate - step if low < rate - step < high else (low + high) / 2
    return rate


@jitable
def _beta_upper_tail(a: float, b: float, x: float, height: float) -> float:
    """P(X > x) for X ~ Beta(a, b), where `height` is x^a (1 − x)^b / B(a, b)."""
    # The fraction converges quickly only on the near side.
    if x < (a + 1) / (a + b + 2):
        return 1 - height * _beta_fraction(a, b, x) / a
    return height * _beta_fraction(b, a, 1 - x) / b


@jitable
def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    value, numerators, denominators = 1.0, 1.0, 0.0
    for index in range(1, _MOST_FRACTION_TERMS):
        m = index // 2
        factor = -(a + m) * (a + b + m) if index % 2 else m * (b - m)
        term = factor * x / ((a + index - 1) * (a + index))
        numerators, denominators = 1 + term / numerators, 1 / (1 + term * denominators)
        value *= numerators * denominators
        if abs(numerators * denominators - 1) < _PRECISION:
            break
    return 1 / value
