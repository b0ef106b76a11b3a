"""What every ensemble estimator does, and how its parameters become the engine's settings."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.importance import impurity_importance
from treetutor.ensembles.settings import EnsembleSettings, GradientSettings
from treetutor.estimators.base import Classifier, Estimator, Regressor
from treetutor.estimators.parameters import fields_of, growing_values
from treetutor.estimators.unused import refuse_unused
from treetutor.explain.working import Working, work_out
from treetutor.export.model import EnsembleModel
from treetutor.tree.tree import Tree


@dataclass(kw_only=True, repr=False, eq=False)
class EnsembleEstimator(Estimator[EnsembleModel]):
    """The base of the ensembles. They take a tree's parameters where scikit-learn takes an `estimator`."""

    settings_type: ClassVar[type[EnsembleSettings]]

    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int | float = 2
    min_samples_leaf: int | float = 1
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    random_state: int | np.random.RandomState | None = None

    @property
    def ensemble_(self) -> Ensemble:
        return self._fitted().ensemble

    @property
    def estimators_(self) -> tuple[Tree, ...]:
        return self.ensemble_.trees

    @property
    def feature_importances_(self) -> Floats:
        return impurity_importance(self.ensemble_)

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
