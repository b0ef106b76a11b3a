"""A saved model as a fitted estimator."""

from typing import Any

import treetutor
from treetutor.data.formats.source import Source
from treetutor.ensembles.methods import METHODS
from treetutor.estimators.base import Estimator
from treetutor.estimators.c50 import C50Classifier
from treetutor.estimators.ensemble_base import EnsembleEstimator
from treetutor.estimators.imported import imported_estimator
from treetutor.estimators.inputs import default_names
from treetutor.estimators.parameters import parameters_for
from treetutor.estimators.trees import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier
from treetutor.estimators.unused import unused_by_tree
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.export.model_file import open_any_model
from treetutor.importers.model import ImportedModel

_CLASSIFIERS = {
    each.algorithm: each for each in (ID3Classifier, C45Classifier, C50Classifier, CARTClassifier)
}


def load_model(path: Source) -> Estimator[Any]:
    """Open what `save`, the app or `treetutor grow --format json` wrote. Raises SavedFileError."""
    model = open_any_model(path)
    if isinstance(model, EnsembleModel) and isinstance(model.ensemble, ImportedModel):
        return imported_estimator(model)
    names = model.predictor.schema.names
    has_names = bool(model.columns) or names != default_names(len(names))
    return _estimator_for(model)._adopt(model, has_names)


def _estimator_for(model: AnyModel) -> Estimator[Any]:
    """Make the estimator, with only the parameters that had an effect: `fit` would refuse the others."""
    schema = model.predictor.schema
    kind: type[Estimator[Any]]
    if isinstance(model, Model):
        kind = CARTRegressor if schema.is_regression else _CLASSIFIERS[model.settings.algorithm]
        parameters = parameters_for(kind, model.settings, model.pruning)
        unused = unused_by_tree(model.settings, model.pruning, schema)
    else:
        settings = model.ensemble.settings
        name = METHODS[settings.method].estimators[schema.is_regression]
        ensemble_kind: type[EnsembleEstimator] = getattr(treetutor, name)
        kind, parameters = ensemble_kind, ensemble_kind.parameters_for(settings)
        unused = settings.unused(schema)
    return kind(**{name: value for name, value in parameters.items() if name not in unused})
