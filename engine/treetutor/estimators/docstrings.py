"""The estimators' Parameters and Attributes, written once and added to each docstring for `help()`."""

import re
import textwrap
from inspect import cleandoc, signature
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

Class = TypeVar("Class", bound=type)

# Types and defaults come from the constructor. `Class.name` is the meaning in that class alone.
_PARAMETERS = """
criterion: How a split is scored: "entropy", "gini" or "error" for classes, in a single tree also
    "gain_ratio", and "variance" for numbers. None is the algorithm's own choice.
C50Classifier.criterion: C5.0 always uses the gain ratio.
GradientBoostingClassifier.criterion: Always "variance", since the trees are fitted to residuals.
max_depth: The maximum depth of a tree, where the root has depth 0. None means no limit.
AdaBoostClassifier.max_depth: The maximum depth of a tree. None means 1, a stump.
AdaBoostRegressor.max_depth: The maximum depth of a tree. None means 3.
min_samples_split: The minimum number of rows in a node that is split. A float is a share of all rows.
min_samples_leaf: The minimum number of rows in a leaf. A float is a share of all rows. In a single tree,
    None means 2 for C4.5 and C5.0, and otherwise 1.
max_leaf_nodes: The maximum number of leaves. The best splits are made first. None means no limit.
min_gain: A node is split only if the gain is at least this.
min_impurity_decrease: A node is split only if the gain, times the node's share of the rows, is at least this.
max_features: How many attributes, drawn at random, are tried at a node: a number, a share (float), "sqrt"
    or "log2". None means all.
random_state: The seed of everything that is drawn at random. None means 0, so a fit is always repeatable.
class_weight: A dict from class to weight, or "balanced" to give every class the same total weight.
pruning: The pruning method. None is no pruning. "default" is cost-complexity pruning if `cp` or `ccp_alpha`
    is set, and otherwise pessimistic pruning for C4.5 and C5.0 and none for ID3 and CART.
early_stopping: Whether a split is kept only if it lowers the error on validation rows.
confidence: The confidence of pessimistic pruning, above 0 and at most 0.5. A lower one prunes more.
subtree_raising: Whether pessimistic pruning may replace a node with its largest branch.
validation_share: The share of rows held out for reduced-error pruning and early stopping.
ccp_alpha: The cost α of a leaf in cost-complexity pruning, as in scikit-learn. A higher one prunes more.
cp: The same α as a share of the root's risk, as in rpart. Give only one of `cp` and `ccp_alpha`.
choice: Whether cross-validation picks the tree of minimum error, or the smallest within one standard error
    of it. None means "minimum" for pruning by depth, and otherwise "one_standard_error" unless α is given.
folds: The number of folds in that cross-validation.
threshold: Where a threshold t lies between two values: halfway, at a value in the training rows, or halfway
    with the test x < t in place of x ≤ t. None is the algorithm's own choice.
ratio_rule: Whether all attributes compete on gain ratio, or only those of at least average gain. None is the
    algorithm's own choice.
zero_gain: What to do when the best gain is zero. None is the algorithm's own choice.
grouping: How CART divides an attribute's categories in two.
tie_order: The names of attributes that win ties, in order. Other ties go to the first column.
formula: How pessimistic pruning computes the upper confidence limit of an error rate.
z: The z of the "normal" formula. None computes it from `confidence`.
equal_error: What reduced-error pruning does when a leaf and its subtree make equally many errors.
risk: What cost-complexity pruning counts. None means "impurity" with `ccp_alpha`, and otherwise "errors".
subsets: Whether several categories may share a branch.
rules: Whether the tree is turned into a rule set, which then makes the predictions.
winnow: Whether unhelpful attributes are removed first.
trials: The number of boosted trees, at most 100. 1 is no boosting.
costs: The cost of each mistake: a dict from (true class, predicted class), such as {("bad", "good"): 5}, or a
    matrix with a row for each true class, as a DataFrame or in the order of `classes_`. Others cost 1.
global_pruning: Whether C5.0's second pass of pruning, over the whole tree, is made.
n_estimators: The number of trees in a forest, or the maximum number of rounds in boosting.
bootstrap: Whether each tree's rows are drawn with replacement.
max_samples: The number of rows drawn for each tree. A float is a share. None means as many as there are.
oob_score: Whether to compute `oob_score_`, by predicting each row with the trees that did not draw it.
n_jobs: The number of threads, which changes no result. None means 1, and -1 one for each core.
voting: Whether the trees' class probabilities are averaged, or each tree has one vote.
learning_rate: Each tree's contribution is multiplied by this. A lower rate needs more trees.
cuts: Whether thresholds are tried between at most 255 bins, which is faster, or between all values.
half: Whether a tree's weight α is halved, as in many textbooks. This changes no prediction.
loss: The loss function that boosting minimises.
AdaBoostRegressor.loss: How a row's error, as a share of the largest error, becomes its loss.
init: The prediction before the first tree. None is the best constant: the mean, median or log-odds.
subsample: The share of rows drawn for each round, without replacement.
n_iter_no_change: Stop after this many rounds without a lower validation loss. None never stops early.
validation_fraction: The share of rows held out for `n_iter_no_change`.
tol: How much the validation loss must fall to count as lower.
alpha: The quantile of the absolute residuals at which the Huber loss becomes linear.
leaf_median: Whether the median of an even number of rows is the lower middle value, or halfway between both.
NewtonBoostingClassifier.max_depth: The maximum depth of a tree. 0 or None means no limit.
NewtonBoostingRegressor.max_depth: The maximum depth of a tree. 0 or None means no limit.
max_leaves: The maximum number of leaves. With one, growth is leaf-wise: the split with the highest gain is
    made first. 0 or None means no limit.
reg_lambda: λ, which is added to each sum of Hessians H. It shrinks the leaf values and the gains.
reg_alpha: α, which is taken off the size of each sum of gradients G.
gamma: γ, the minimum gain. "exact" prunes by it from the leaves up, and "hist" stops growing at it.
min_child_weight: The minimum sum of Hessians H on each side of a split.
colsample_bytree: The share of attributes drawn for each tree.
base_score: The prediction before the first tree; of two classes, the probability of the second. None is the
    mean of y, or the classes' shares.
tree_method: Whether thresholds are tried between at most 255 bins, which is faster, or between all values.
"""
_MEANINGS = dict(re.findall(r"^([\w.]+): (.*)", _PARAMETERS.replace("\n    ", " "), re.MULTILINE))

# Each is listed for the classes that have the member named first.
_ATTRIBUTES = [
    ("predict_proba", "classes_ : ndarray", "The class labels, sorted, as in `predict_proba`."),
    ("predict_proba", "n_classes_ : int", "The number of classes."),
    ("fit", "n_features_in_ : int", "The number of columns in X."),
    ("fit", "feature_names_in_ : ndarray", "The columns' names, if X had any."),
    ("fit", "feature_importances_ : ndarray", "Each column's share of the total decrease in impurity."),
    ("fit", "model_ : Model or EnsembleModel", "What `save` and `export` write."),
    ("tree_", "tree_ : Tree", "The tree, after any pruning."),
    ("trees_", "trees_ : tuple of Tree", "The boosted trees, or the one tree."),
    ("rule_set_", "rule_set_ : RuleSet", "The rules, if `rules` is True."),
    ("winnowing_", "winnowing_ : Winnowing", "Which attributes were removed and why, if `winnow` is True."),
    ("estimators_", "estimators_ : tuple of Tree", "The trees, in the order of fitting."),
    ("ensemble_", "ensemble_ : Ensemble", "The trees together with the records of their fitting."),
    ("oob_score", "oob_score_ : float", "The out-of-bag accuracy or R², if `oob_score` is True."),
]


def documented(estimator: Class) -> Class:
    """Add the Parameters and Attributes sections to an estimator's docstring, in numpydoc's style."""
    lines = [cleandoc(estimator.__doc__ or ""), "", "Parameters", "----------"]
    for name, parameter in signature(estimator).parameters.items():
        meaning = _MEANINGS.get(f"{estimator.__name__}.{name}") or _MEANINGS[name]
        lines += [f"{name} : {_type_text(parameter.annotation)}, default={parameter.default!r}"]
        lines += [*textwrap.wrap(meaning, 75, initial_indent="    ", subsequent_indent="    "), ""]
    lines += ["Attributes", "----------"]
    lines += [f"{title}\n    {text}\n" for member, title, text in _ATTRIBUTES if hasattr(estimator, member)]
    estimator.__doc__ = "\n".join(lines)
    return estimator


def _type_text(annotation: Any) -> str:
    origin, members = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return "{" + ", ".join(map(repr, members)) + "}"
    if origin in (Union, UnionType):
        return " or ".join(map(_type_text, members))
    return "None" if annotation is NoneType else str((origin or annotation).__name__)
