"""What every ensemble estimator does, and how its parameters become the engine's settings."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import hstack
from sklearn.utils.metaestimators import available_if

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats, Integers
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.importance import impurity_importance
from treetutor.ensembles.routing import end_nodes_in_each
from treetutor.ensembles.settings import EnsembleSettings, ForestSettings, GradientSettings
from treetutor.estimators.base import Classifier, Estimator, Regressor
from treetutor.estimators.parameters import fields_of, growing_values
from treetutor.estimators.paths import visited_nodes
from treetutor.estimators.unused import refuse_unused
from treetutor.explain.working import Working, work_out
from treetutor.export.model import EnsembleModel
from treetutor.tree.tree import Tree


@dataclass(kw_only=True, repr=False, eq=False)
class MemberParameters:
    """A tree's parameters, which most ensembles take where scikit-learn takes an `estimator`."""

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int | float = 2
    min_samples_leaf: int | float = 1
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    random_state: int | np.random.RandomState | None = None


class EnsembleEstimator(Estimator[EnsembleModel]):
    """The base of the ensembles."""

    settings_type: ClassVar[type[EnsembleSettings]]

    @property
    def ensemble_(self) -> Ensemble:
        return self._fitted().ensemble

    @property
    def estimators_(self) -> tuple[Tree, ...]:
        return self.ensemble_.trees

    @property
    def feature_importances_(self) -> Floats:
        return impurity_importance(self.ensemble_)

    def apply(self, X: Any) -> Integers:
        """The node where each row ends in each tree. Boosting of classes has rounds by trees of a round."""
        nodes = np.column_stack(list(end_nodes_in_each(self.estimators_, self._values(X))))
        if self.ensemble_.fits_residuals and not self.ensemble_.schema.is_regression:
            return nodes.reshape(len(nodes), self.ensemble_.n_rounds, -1)
        return nodes

    def decision_path(self, X: Any) -> tuple[Any, Integers]:
        """A sparse matrix of rows by the nodes of every tree, and the column where each tree starts."""
        trees, values = self.estimators_, self._values(X)
        starts = np.cumsum([0, *(tree.n_nodes for tree in trees)])
        return hstack([visited_nodes(tree, values) for tree in trees], "csr"), starts

    def explain(self, node: int = 0, member: int = 0) -> Working:
        """The calculation at a node of the tree `estimators_[member]`."""
        return work_out(self.ensemble_.replay(member), node)

    @classmethod
    def parameters_for(cls, settings: EnsembleSettings) -> dict[str, Any]:
        """The constructor's arguments that give these settings."""
        return fields_of(cls, vars(settings))

    def _learn(self, table: EncodedTable, labels: list[Any]) -> EnsembleModel:
        values = growing_values(vars(self), table.n_rows, len(table.values)) | self._engine_values(table)
        settings = self.settings_type(**fields_of(self.settings_type, values))
        unused = settings.unused(table.schema)
        # scikit-learn's estimator checks set any regressor's alpha, and then expect it to fit.
        if (
            unused.pop("alpha", None)
            and values.get("alpha", GradientSettings.alpha) != GradientSettings.alpha
        ):
            warnings.warn("alpha has no effect here, because it is only for the Huber loss.", stacklevel=3)
        refuse_unused(unused, settings)
        return EnsembleModel(fit_ensemble(table, settings, n_jobs=getattr(self, "n_jobs", None)))

    def _engine_values(self, table: EncodedTable) -> dict[str, Any]:
        """The engine's settings that differ in name or form from this method's parameters."""
        return {}

    def _staged_outputs(self, X: Any) -> Iterator[Floats]:
        return self.ensemble_.staged_outputs(self._values(X))


class EnsembleClassifier(Classifier[EnsembleModel], EnsembleEstimator):
    @available_if(lambda self: self.settings_type is not ForestSettings)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """Boosting's score for each of `classes_` or, of two classes, the second's less the first's."""
        ensemble, values = self.ensemble_, self._values(X)
        if ensemble.fits_residuals:
            scores = np.zeros((values.shape[1], len(ensemble.schema.classes)))
            scores[:, ensemble.classes_of_totals] = ensemble.totals(values)
        else:
            # In SAMME, a vote for one class counts 1 / (K − 1) against each of the others.
            shares = ensemble.predict_outputs(values)
            scores = shares - (1 - shares) / max(self.n_classes_ - 1, 1)
        scores = scores[:, self._class_of_column]
        return scores[:, 1] - scores[:, 0] if self.n_classes_ == 2 else scores

    def staged_predict(self, X: Any) -> Iterator[NDArray[Any]]:
        """The predicted classes after each tree or round."""
        return map(self._labels_for, map(self.ensemble_.decide, self._staged_outputs(X)))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """The class probabilities after each tree or round."""
        return (outputs[:, self._class_of_column] for outputs in self._staged_outputs(X))


class EnsembleRegressor(Regressor[EnsembleModel], EnsembleEstimator):
    def staged_predict(self, X: Any) -> Iterator[Floats]:
        """The predictions after each tree or round."""
        return map(self.ensemble_.decide, self._staged_outputs(X))
