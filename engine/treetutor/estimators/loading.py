"""A saved model as a fitted estimator."""

from typing import Any

from treetutor.data.formats.source import Source
from treetutor.ensembles.settings import AdaBoostSettings, EnsembleSettings, ForestSettings
from treetutor.estimators import boosting, forests
from treetutor.estimators.base import Estimator
from treetutor.estimators.c50 import C50Classifier
from treetutor.estimators.ensemble_base import EnsembleEstimator
from treetutor.estimators.inputs import default_names
from treetutor.estimators.parameters import parameters_for
from treetutor.estimators.trees import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from treetutor.estimators.unused import unused_by_ensemble, unused_by_tree
from treetutor.export.model import AnyModel, Model
from treetutor.export.model_file import open_any_model

_CLASSIFIERS = {
    each.algorithm: each for each in (ID3Classifier, C45Classifier, C50Classifier, CARTClassifier)
}
_ENSEMBLES: dict[str, tuple[type[EnsembleEstimator], type[EnsembleEstimator]]] = {
    "bagging": (forests.BaggingClassifier, forests.BaggingRegressor),
    "forest": (forests.RandomForestClassifier, forests.RandomForestRegressor),
    "extra_trees": (forests.ExtraTreesClassifier, forests.ExtraTreesRegressor),
    "adaboost": (boosting.AdaBoostClassifier, boosting.AdaBoostRegressor),
    "gradient_boosting": (boosting.GradientBoostingClassifier, boosting.GradientBoostingRegressor),
}


def load_model(path: Source) -> Estimator[Any]:
    """Open what `save`, the app or `treetutor grow --format json` wrote. Raises SavedFileError."""
    model = open_any_model(path)
    names = model.predictor.schema.names
    has_names = bool(model.columns) or names != default_names(len(names))
    return _estimator_for(model)._adopt(model, has_names)


def _estimator_for(model: AnyModel) -> Estimator[Any]:
    """With the parameters that had an effect. The app also saves the others, which `fit` would refuse."""
    schema = model.predictor.schema
    kind: type[Estimator[Any]]
    if isinstance(model, Model):
        kind = CARTRegressor if schema.is_regression else _CLASSIFIERS[model.settings.algorithm]
        parameters = parameters_for(kind, model.settings, model.pruning)
        unused = unused_by_tree(model.settings, model.pruning, schema)
    else:
        kind = _ENSEMBLES[_method_of(model.ensemble.settings)][schema.is_regression]
        parameters = kind.parameters_for(model.ensemble.settings)
        unused = unused_by_ensemble(model.ensemble.settings, schema)
    return kind(**{name: value for name, value in parameters.items() if name not in unused})


def _method_of(settings: EnsembleSettings) -> str:
    if isinstance(settings, ForestSettings):
        return settings.method
    return "adaboost" if isinstance(settings, AdaBoostSettings) else "gradient_boosting"
