"""The single-tree estimators. A parameter left as None takes the algorithm's own choice."""

from treetutor.estimators.base import TreeClassifier, TreeRegressor


class ID3Classifier(TreeClassifier):
    """Mitchell's ID3: information gain, a branch for each value, no pruning."""

    algorithm = "id3"


class C45Classifier(TreeClassifier):
    """C4.5 as Weka's J48: gain ratio, at least two rows in a leaf, pessimistic pruning."""

    algorithm = "c45"


class CARTClassifier(TreeClassifier):
    """CART with scikit-learn's defaults: Gini, binary splits, no pruning. Gaps follow surrogates."""

    algorithm = "cart"


class CARTRegressor(TreeRegressor):
    """CART for a numeric target: variance reduction, and the mean in each leaf."""

    algorithm = "cart"
