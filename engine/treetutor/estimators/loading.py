"""A saved model as a fitted estimator."""

from treetutor.data.source import Source
from treetutor.estimators.base import TreeClassifier, TreeRegressor
from treetutor.estimators.inputs import default_names
from treetutor.estimators.parameters import parameters_for
from treetutor.estimators.trees import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from treetutor.export.model_file import open_model

_CLASSIFIERS = {each.algorithm: each for each in (ID3Classifier, C45Classifier, CARTClassifier)}


def load_model(path: Source) -> TreeClassifier | TreeRegressor:
    """Open what `save`, the app or `treetutor grow --format json` wrote. Raises SavedFileError."""
    model = open_model(path)
    schema = model.tree.schema
    kind = CARTRegressor if schema.is_regression else _CLASSIFIERS[model.settings.algorithm]
    estimator = kind(**parameters_for(kind, model.settings, model.pruning))
    return estimator._adopt(model, has_names=schema.names != default_names(len(schema.names)))
