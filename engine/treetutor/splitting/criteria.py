"""Impurity measures, in the form that lets a scan update them one row at a time.

A tally holds the weight of each class; for regression it has one slot, the weighted sum of
deviations from the node's mean. For every measure

    weight × impurity = base − purity(tally)

where the base (0 for entropy, the weight for Gini and error, the sum of squares for variance) adds
up over rows. It cancels between a node and its branches, so a split's improvement is the purity of
the branches less the purity of the node.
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
def x_log_x(amount: float) -> float:
    return amount * math.log2(amount) if amount > 0 else 0.0


@jitable
def looked_up(whole_terms: Floats, amount: float) -> float:
    """`x_log_x`, from a table of it if the amount is a whole number there: logarithms are slow."""
    if 0 <= amount < len(whole_terms) and amount == int(amount):
        return float(whole_terms[unsigned(int(amount))])
    return x_log_x(amount)


@jitable
def term(criterion: Criterion, amount: float, whole_terms: Floats) -> float:
    """What one slot of a tally contributes."""
    if criterion == Criterion.ENTROPY:
        return looked_up(whole_terms, amount)
    return amount if criterion == Criterion.ERROR else amount * amount


@jitable
def with_term_raised(criterion: Criterion, terms: float, old_term: float, new_term: float) -> float:
    """Error follows the largest class alone; the other measures add their terms up."""
    return max(terms, new_term) if criterion == Criterion.ERROR else terms + (new_term - old_term)


@jitable
def purity_from_terms(criterion: Criterion, terms: float, weight: float, whole_terms: Floats) -> float:
    if criterion == Criterion.ENTROPY:
        return terms - looked_up(whole_terms, weight)
    return terms if criterion == Criterion.ERROR else terms / weight


@jitable
def purity(criterion: Criterion, tally: Floats, weight: float) -> float:
    if weight <= 0:
        return 0.0
    terms, no_table = 0.0, tally[:0]
    for amount in tally:
        terms = with_term_raised(criterion, terms, 0.0, term(criterion, amount, no_table))
    return purity_from_terms(criterion, terms, weight, no_table)


@jitable
def impurity(criterion: Criterion, tally: Floats, weight: float, squares: float) -> float:
    """`squares` is the weighted sum of squared deviations, which only variance reads."""
    if weight <= 0:
        return 0.0
    base = 0.0 if criterion == Criterion.ENTROPY else squares if criterion == Criterion.VARIANCE else weight
    return max(0.0, (base - purity(criterion, tally, weight)) / weight)


@jitable
def split_information(branch_terms: float, unknown_weight: float, weight: float) -> float:
    """The entropy of the branch sizes, given their summed `x_log_x`. Gaps count as one more branch."""
    return max(0.0, (x_log_x(weight) - branch_terms - x_log_x(unknown_weight)) / weight)
