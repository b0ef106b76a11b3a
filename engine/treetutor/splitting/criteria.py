"""The impurity criteria: entropy, Gini, classification error and variance.

A tally holds the weight of each class, and `weight` is their sum, so class k's share is
pₖ = tally[k] / weight. For regression it has one slot: the weighted sum of deviations from a centre.
"""

import math
from enum import IntEnum

from treetutor.data.schema import Floats
from treetutor.jit.compiling import jitable, unsigned


class Criterion(IntEnum):
    ENTROPY = 0
    GINI = 1
    ERROR = 2
    VARIANCE = 3


@jitable
def entropy(tally: Floats, weight: float) -> float:
    """H = −Σ pₖ log₂ pₖ, in bits."""
    terms = 0.0
    for amount in tally:
        terms += x_log_x(amount)
    return (x_log_x(weight) - terms) / weight


@jitable
def gini(tally: Floats, weight: float) -> float:
    """G = 1 − Σ pₖ²."""
    terms = 0.0
    for amount in tally:
        terms += amount * amount
    return (weight - terms / weight) / weight


@jitable
def classification_error(tally: Floats, weight: float) -> float:
    """E = 1 − max pₖ."""
    largest = 0.0
    for amount in tally:
        largest = max(largest, amount)
    return (weight - largest) / weight


@jitable
def variance(total: float, squares: float, weight: float) -> float:
    """Var = mean(d²) − mean(d)², from the weighted sums of the deviations d and of their squares."""
    return (squares - total * total / weight) / weight


@jitable
def impurity(criterion: Criterion, tally: Floats, weight: float, squares: float) -> float:
    """A node's impurity by this criterion, never rounded below 0. Only variance reads `squares`."""
    if weight <= 0:
        return 0.0
    if criterion == Criterion.ENTROPY:
        return max(0.0, entropy(tally, weight))
    if criterion == Criterion.GINI:
        return max(0.0, gini(tally, weight))
    if criterion == Criterion.ERROR:
        return max(0.0, classification_error(tally, weight))
    return max(0.0, variance(tally[0], squares, weight))


@jitable
def split_information(branch_terms: float, unknown_weight: float, weight: float) -> float:
    """The entropy of the branch sizes, given their summed `x_log_x`. Missing values are one more branch."""
    return max(0.0, (x_log_x(weight) - branch_terms - x_log_x(unknown_weight)) / weight)


@jitable
def x_log_x(amount: float) -> float:
    return amount * math.log2(amount) if amount > 0 else 0.0


@jitable
def purity(criterion: Criterion, tally: Floats, weight: float) -> float:
    """The form of a criterion that the search for a split uses: weight × impurity = base − purity.

        criterion   base      term of a slot   purity
        entropy     0         x log₂ x         Σ terms − weight log₂ weight
        Gini        weight    x²               Σ terms / weight
        error       weight    x                the largest term
        variance    squares   x²               Σ terms / weight

    The base adds up over rows, so it cancels: gain = (Σ purity of branches − purity of node) / weight.
    A row changes only one term, so a scan can update the purity row by row with the functions below.
    """
    if weight <= 0:
        return 0.0
    terms, no_table = 0.0, tally[:0]
    for amount in tally:
        terms = update_terms(criterion, terms, 0.0, term(criterion, amount, no_table))
    return purity_from_terms(criterion, terms, weight, no_table)


@jitable
def term(criterion: Criterion, amount: float, x_log_x_table: Floats) -> float:
    if criterion == Criterion.ENTROPY:
        return look_up_x_log_x(x_log_x_table, amount)
    return amount if criterion == Criterion.ERROR else amount * amount


@jitable
def update_terms(criterion: Criterion, terms: float, old_term: float, new_term: float) -> float:
    """The terms' sum, or for error their maximum, after a row is added to one slot."""
    return max(terms, new_term) if criterion == Criterion.ERROR else terms + (new_term - old_term)


@jitable
def purity_from_terms(criterion: Criterion, terms: float, weight: float, x_log_x_table: Floats) -> float:
    if criterion == Criterion.ENTROPY:
        return terms - look_up_x_log_x(x_log_x_table, weight)
    return terms if criterion == Criterion.ERROR else terms / weight


@jitable
def purity_of_two_slots(first: float, second: float, weight: float) -> float:
    """`purity` for Gini with two classes and for variance, whose whole tally fits in registers."""
    return (first * first + second * second) / weight


@jitable
def look_up_x_log_x(table: Floats, amount: float) -> float:
    """`x_log_x`, from a table if the amount is a whole number in it: logarithms are slow."""
    if 0 <= amount < len(table) and amount == int(amount):
        return float(table[unsigned(int(amount))])
    return x_log_x(amount)
