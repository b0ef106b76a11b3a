"""The base classes of estimators, classifiers, regressors and single trees."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Bunch

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Floats, Integers, Schema
from treetutor.data.table import Column
from treetutor.drawing.svg import top_svg
from treetutor.ensembles.importance import as_shares, impurity_removed
from treetutor.estimators import inputs
from treetutor.estimators.parameters import Parameters, engine_settings
from treetutor.estimators.paths import main_end_nodes, visited_nodes
from treetutor.estimators.unused import refuse_unused, unused_by_tree
from treetutor.explain.working import Working, work_out
from treetutor.export.formats import export
from treetutor.export.model import AnyModel, Model
from treetutor.growing.algorithms import AlgorithmName
from treetutor.growing.costs import Costs
from treetutor.growing.replay import Replay
from treetutor.pruning.learning import learn
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

Fitted = TypeVar("Fitted", bound=AnyModel)
NODES_IN_A_NOTEBOOK = 63
# An α of 0 would ask for cross-validation.
_TINY_ALPHA = 1e-300


class Estimator(BaseEstimator, ABC, Generic[Fitted]):  # type: ignore[misc]
    model_: Fitted

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from a data frame, an array or a list of rows, which may hold text, dates and NaN."""
        rows = inputs.as_rows(X)
        attributes, values, read_from_text = inputs.encode_for_fitting(rows)
        name, column = inputs.target_column(y, len(rows))
        classes, labels, targets = self._encode_target(column)
        schema = Schema(attributes, name, classes)
        table = table_of(schema, np.require(values, requirements=("C", "W", "O")), targets, sample_weight)
        model = replace(self._learn(self._weighted(table, labels), labels), labels=tuple(labels))
        has_names = isinstance(rows, pd.DataFrame)
        # A saved model without column records takes x0, x1, … for an array's columns.
        if read_from_text or (has_names and schema.names == inputs.default_names(len(attributes))):
            read = {column.name: column for column in read_from_text}
            model = replace(model, columns=tuple(read.get(each.name, each) for each in model.columns_to_read))
        return self._adopt(model, has_names)

    def export(self, format: str = "text") -> str:
        """The model as text or json; a single tree also as rules, dot, svg, latex, python, sql or html."""
        return export(self._fitted(), format)

    def save(self, path: str | os.PathLike[str], columns: Sequence[Column] = ()) -> None:
        """Write the model as JSON. With a table's `columns`, later files are read as that table was."""
        model = self._fitted()
        Path(path).write_bytes(
            export(replace(model, columns=tuple(columns) or model.columns), "json").encode()
        )

    @abstractmethod
    def _learn(self, table: EncodedTable, labels: list[Any]) -> Fitted: ...

    def _encode_target(self, y: Any) -> tuple[tuple[str, ...], list[Any], Floats]:
        return (), [], inputs.encode_numeric_target(y)

    def _weighted(self, table: EncodedTable, labels: list[Any]) -> EncodedTable:
        return table

    def _adopt(self, model: Fitted, has_names: bool) -> Self:
        """Set the fitted attributes from a model."""
        names = model.predictor.schema.names
        self.model_, self.n_features_in_ = model, len(names)
        if has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _fitted(self) -> Fitted:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _values(self, X: Any) -> Floats:
        model, rows = self._fitted(), inputs.as_rows(X)
        names = model.predictor.schema.names
        if isinstance(rows, pd.DataFrame) and (
            hasattr(self, "feature_names_in_") or set(names) <= set(rows.columns)
        ):
            rows = inputs.columns_named(rows, names)
        elif rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return inputs.encode_for_predicting(model, rows)

    def _display(self) -> dict[str, str]:
        """What a notebook shows of the fitted model, by media type. It holds no training rows."""
        hint = tr("To step through it, use `treetutor.show(model)`.")
        return {"text/plain": f"{self!r}\n\n{self.export()}\n{hint}"}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self._display() if hasattr(self, "model_") else super()._repr_mimebundle_(**options)

    @property
    def _repr_html_(self) -> Any:
        # A notebook would prefer scikit-learn's HTML box of parameters.
        if hasattr(self, "model_"):
            raise AttributeError("A fitted model is shown by _repr_mimebundle_.")
        return super()._repr_html_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


class Classifier(ClassifierMixin, Estimator[Fitted]):  # type: ignore[misc]
    """Maps the engine's class indices to `classes_`, which is sorted as scorers assume."""

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's predicted class."""
        return self._labels_for(self._fitted().predictor.predict(self._values(X)))

    def predict_proba(self, X: Any) -> Floats:
        """Each row's class probabilities, in the order of `classes_`."""
        return self._fitted().predictor.predict_outputs(self._values(X))[:, self._class_of_column]

    def _labels_for(self, predicted: Floats) -> NDArray[Any]:
        column_of_class = np.zeros(len(self._fitted().predictor.schema.classes), np.intp)
        column_of_class[self._class_of_column] = range(len(self.classes_))
        return self.classes_[column_of_class].take(predicted.astype(np.intp))

    def _encode_target(self, y: Any) -> tuple[tuple[str, ...], list[Any], Floats]:
        return inputs.encode_classes(y)

    def _weighted(self, table: EncodedTable, labels: list[Any]) -> EncodedTable:
        if not isinstance(getattr(self, "class_weight", None), dict):
            return table
        # A fold may lack a class, so an unknown key is an error only if some class has no weight.
        unknown = [key for key in self.class_weight if key not in labels and key not in table.schema.classes]
        if unknown and any(label not in self.class_weight for label in labels if label is not None):
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not a class of y.")
        factors = np.array([self.class_weight.get(label, 1.0) for label in labels], np.float64)
        return table.with_weights(table.weights * factors[table.targets.astype(np.intp)])

    def _adopt(self, model: Fitted, has_names: bool) -> Self:
        counted = zip(model.predictor.schema.classes, model.known_classes, strict=True)
        labels: Sequence[Any] = model.labels or [name if count else None for name, count in counted]
        present = [index for index, label in enumerate(labels) if label is not None]
        self._class_of_column = sorted(present, key=labels.__getitem__)
        ascending = [labels[index] for index in self._class_of_column]
        self.classes_ = np.array(ascending, dtype=object if type(ascending[0]) is str else None)
        self.n_classes_ = len(ascending)
        return super()._adopt(model, has_names)


class Regressor(RegressorMixin, Estimator[Fitted]):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        """Each row's predicted number."""
        return self._fitted().predictor.predict(self._values(X))


class TreeEstimator(Parameters, Estimator[Model]):
    algorithm: ClassVar[AlgorithmName]

    @property
    def tree_(self) -> Tree:
        return self._fitted().tree

    @property
    def feature_importances_(self) -> Floats:
        return as_shares(impurity_removed(self.tree_))

    def get_depth(self) -> int:
        """The number of splits on the longest path."""
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return self.tree_.n_leaves

    def apply(self, X: Any) -> Integers:
        """The node where each row ends or, if a missing value divides it, where its largest share does."""
        return main_end_nodes(self.tree_, self._values(X))

    def decision_path(self, X: Any) -> Any:
        """A sparse matrix of rows by nodes, with 1 for each node that a row passes."""
        return visited_nodes(self.tree_, self._values(X))

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Any:
        """The rising `ccp_alphas` at which pruning gives a smaller tree, and those trees' `impurities`."""
        whole = clone(self).set_params(pruning="cost_complexity", ccp_alpha=_TINY_ALPHA, cp=None, choice=None)
        whole.set_params(folds=Parameters.folds)
        path = whole.fit(X, y, sample_weight).model_.training.path
        return Bunch(ccp_alphas=path.alphas[::-1], impurities=path.risks[::-1])

    def explain(self, node: int = 0) -> Working:
        """The calculation at a node: its rows, its impurity and every candidate split."""
        learned = self._fitted().training
        return work_out(Replay(learned.table, learned.settings, learned.tree), node)

    def _learn(self, table: EncodedTable, labels: list[Any]) -> Model:
        n_rows = int(table.with_repeats().row_counts.sum())
        settings, pruning = engine_settings(self, self.algorithm, n_rows, len(table.values))
        refuse_unused(unused_by_tree(settings, pruning, table.schema), settings, pruning)
        return Model.of(learn(table, replace(settings, costs=self._costs(labels)), pruning))

    def _costs(self, labels: list[Any]) -> Costs:
        return ()

    def _display(self) -> dict[str, str]:
        return {"text/plain": repr(self), "image/svg+xml": top_svg(self.tree_, NODES_IN_A_NOTEBOOK)}


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(Classifier[Model], TreeEstimator):
    class_weight: str | dict[Any, float] | None = None

    def _weighted(self, table: EncodedTable, labels: list[Any]) -> EncodedTable:
        """Apply the class weights, which never count as repeated rows, even if they are whole numbers."""
        return super()._weighted(table.with_repeats(), labels)


class TreeRegressor(Regressor[Model], TreeEstimator):
    """A single tree for a numeric target."""
