"""The single-tree estimators."""

from treetutor.estimators.base import TreeClassifier, TreeRegressor
from treetutor.estimators.docstrings import documented


@documented
class ID3Classifier(TreeClassifier):
    """Mitchell's ID3: information gain, a branch for each value, no pruning."""

    algorithm = "id3"


@documented
class C45Classifier(TreeClassifier):
    """C4.5 as Weka's J48: gain ratio, at least two rows in a leaf, pessimistic pruning."""

    algorithm = "c45"


@documented
class CARTClassifier(TreeClassifier):
    """CART as in scikit-learn: Gini, binary splits, no pruning. Missing values follow surrogates."""

    algorithm = "cart"


@documented
class CARTRegressor(TreeRegressor):
    """CART for a numeric target: variance reduction, and the mean in each leaf."""

    algorithm = "cart"
