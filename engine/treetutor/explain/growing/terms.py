"""What a split's score is called, for each kind of impurity."""

from treetutor.explain.working import Working
from treetutor.text.messages import Message

IMPURITY_TITLES = {
    "entropy": Message("Entropy"),
    "gini": Message("Gini impurity"),
    "error": Message("Error rate"),
    "variance": Message("Variance"),
}
# The same, for use inside a sentence.
IMPURITY_NAMES = {
    "entropy": Message("entropy"),
    "gini": Message("Gini impurity"),
    "error": Message("error rate"),
    "variance": Message("variance"),
}
WEIGHTED_TITLES = {
    "entropy": Message("Weighted entropy"),
    "gini": Message("Weighted Gini"),
    "error": Message("Weighted error rate"),
    "variance": Message("Weighted variance"),
}
GAIN_TITLES = {
    "entropy": Message("Information gain"),
    "gini": Message("Gini gain"),
    "error": Message("Gain in error rate"),
    "variance": Message("Variance reduction"),
}
# Inside a sentence. A gain in entropy has its unit, bits, to say what it measures.
_GAIN_NAMES = {
    "entropy": Message("gain"),
    "gini": Message("Gini gain"),
    "error": Message("gain in error rate"),
    "variance": Message("variance reduction"),
}


def score_title(working: Working) -> Message:
    return Message("Gain ratio") if working.uses_ratio else GAIN_TITLES[working.tree.criterion]


def score_name(working: Working) -> Message:
    """Name the score that candidates are ranked by, for use inside a sentence."""
    return Message("gain ratio") if working.uses_ratio else _GAIN_NAMES[working.tree.criterion]
