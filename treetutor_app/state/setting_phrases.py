"""A few words for each setting that has been changed, for the title of a fold or of a set-up."""

from treetutor.pruning.conventions import CONVENTIONS
from treetutor.text.messages import Message, all_of, tr

CRITERIA = {
    "entropy": Message("Entropy"),
    "gain_ratio": Message("Entropy, by gain ratio"),
    "gini": Message("Gini impurity"),
    "error": Message("Error rate"),
}
_PHRASES = {
    "max_depth": Message("depth ≤ {value}"),
    "min_samples_leaf": Message("rows in a leaf ≥ {value}"),
    "min_samples_split": Message("rows to split ≥ {value}"),
    "max_leaf_nodes": Message("leaves ≤ {value}"),
    "min_gain": Message("gain ≥ {value}"),
    "max_features": Message("attributes per split: {value}"),
    "learning_rate": Message("learning rate {value}"),
    "reg_lambda": Message("λ = {value}"),
    "gamma": Message("γ = {value}"),
    "confidence": Message("confidence factor {value}"),
    "n_estimators": Message("trees: {value}"),
    "trials": Message("rounds: {value}"),
    "class_weight": Message("balanced classes"),
    "costs": Message("unequal costs"),
    "tie_order": Message("your order for ties"),
    "winnow": Message("winnowing"),
    "rules": Message("rule set"),
    "subsets": Message("no grouping of categories"),
    "subtree_raising": Message("no subtree raising"),
    "global_pruning": Message("no global pruning"),
}


def phrase(name: str, value: object) -> str:
    """Describe a value that is not the default. A rare setting is written as it is in a link."""
    if name == "convention":
        return str(CONVENTIONS[str(value)].title)
    if name == "criterion" and value in CRITERIA:
        return str(CRITERIA[str(value)])
    written = f"{value:g}" if isinstance(value, float) else str(value)
    return _PHRASES[name].tr(value=written) if name in _PHRASES else f"{name}={written}"


def with_phrases(title: str, phrases: list[str]) -> str:
    return tr("{title}: {settings}", title=title, settings=all_of(phrases, 3)) if phrases else title
