"""A saved model as a fitted estimator."""

from typing import Any

from treetutor.data.source import Source
from treetutor.ensembles.settings import AdaBoostSettings, EnsembleSettings, ForestSettings
from treetutor.estimators import boosting, forests
from treetutor.estimators.base import Estimator
from treetutor.estimators.c50 import C50Classifier
from treetutor.estimators.ensemble_base import EnsembleEstimator
from treetutor.estimators.inputs import default_names
from treetutor.estimators.parameters import parameters_for
from treetutor.estimators.trees import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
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
    schema = model.predictor.schema
    return _estimator_for(model)._adopt(model, has_names=schema.names != default_names(len(schema.names)))


def _estimator_for(model: AnyModel) -> Estimator[Any]:
    is_regression = model.predictor.schema.is_regression
    if isinstance(model, Model):
        kind = CARTRegressor if is_regression else _CLASSIFIERS[model.settings.algorithm]
        return kind(**parameters_for(kind, model.settings, model.pruning))
    ensemble_kind = _ENSEMBLES[_method_of(model.ensemble.settings)][is_regression]
    return ensemble_kind(**ensemble_kind.parameters_for(model.ensemble.settings))


def _method_of(settings: EnsembleSettings) -> str:
    if isinstance(settings, ForestSettings):
        return settings.method
    return "adaboost" if isinstance(settings, AdaBoostSettings) else "gradient_boosting"
