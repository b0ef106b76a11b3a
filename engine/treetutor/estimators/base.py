"""What every single-tree estimator does, and the two tasks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError

from treetutor.data.encoded import EncodedTable, table_of
from treetutor.data.schema import Floats, Schema
from treetutor.data.table import Column
from treetutor.estimators import inputs
from treetutor.estimators.parameters import Parameters, engine_settings
from treetutor.explain.working import Working, work_out
from treetutor.export.formats import export
from treetutor.export.model import Model
from treetutor.growing.algorithms import AlgorithmName
from treetutor.growing.replay import Replay
from treetutor.pruning.learning import learn
from treetutor.tree.tree import Tree


class TreeEstimator(Parameters, BaseEstimator):  # type: ignore[misc]
    algorithm: ClassVar[AlgorithmName]

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """X is a DataFrame, an array or a list of rows. It may hold text, dates and gaps."""
        rows = inputs.as_rows(X)
        attributes = inputs.attributes_of(rows)
        name, column = inputs.target_column(y, len(rows))
        classes, labels, targets = self._encode_target(column)
        schema = Schema(attributes, name, classes)
        table = table_of(schema, inputs.encoded_values(schema, rows), targets, sample_weight)
        settings, pruning = engine_settings(self, self.algorithm, len(rows), len(attributes))
        model = Model.of(learn(self._weighted(table, labels), settings, pruning))
        return self._adopt(replace(model, labels=tuple(labels)), has_names=isinstance(rows, pd.DataFrame))

    @property
    def tree_(self) -> Tree:
        return self._fitted().tree

    @property
    def feature_importances_(self) -> Floats:
        """Each attribute's share of the impurity that the tree's splits remove."""
        tree = self.tree_
        nodes, inner = tree.nodes, np.flatnonzero(tree.nodes["n_children"])
        impurity = nodes["weight"] * nodes["impurity"]
        removed = impurity - np.bincount(nodes["parent"][1:], impurity[1:], tree.n_nodes)
        tested = tree.arrays.tests["attribute"][nodes["first_test"][inner]]
        totals = np.bincount(tested, np.maximum(removed[inner], 0), self.n_features_in_)
        return np.asarray(totals / (totals.sum() or 1))

    def explain(self, node: int = 0) -> Working:
        """The node's working: its rows, its impurity and every candidate."""
        learned = self._fitted().training
        return work_out(Replay(learned.table, learned.settings, learned.tree), node)

    def export(self, format: str = "text") -> str:
        """text, rules, dot, svg, latex, python, sql, html or json."""
        return export(self._fitted(), format)

    def save(self, path: str | os.PathLike[str], columns: Sequence[Column] = ()) -> None:
        """Write the model as JSON. With a table's `columns`, later files are read as that table was."""
        model = self._fitted()
        Path(path).write_bytes(
            export(replace(model, columns=tuple(columns) or model.columns), "json").encode()
        )

    def _encode_target(self, y: Any) -> tuple[tuple[str, ...], list[Any], Floats]:
        return (), [], inputs.encode_amounts(y)

    def _weighted(self, table: EncodedTable, labels: list[Any]) -> EncodedTable:
        return table

    def _adopt(self, model: Model, has_names: bool) -> Self:
        names = model.tree.schema.names
        self.model_, self.n_features_in_ = model, len(names)
        if has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.model_

    def _outputs(self, X: Any) -> Floats:
        tree, rows = self.tree_, inputs.as_rows(X)
        if isinstance(rows, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            rows = inputs.columns_named(rows, tree.schema.names)
        elif rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return tree.predict_outputs(inputs.encoded_values(tree.schema, rows))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if hasattr(self, "model_"):
            return {"text/plain": repr(self), "image/svg+xml": self.export("svg")}
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        return bundle

    @property
    def _repr_html_(self) -> Any:
        # A notebook would prefer scikit-learn's HTML box to the picture.
        if hasattr(self, "model_"):
            raise AttributeError("A fitted tree is shown as SVG.")
        return super()._repr_html_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(ClassifierMixin, TreeEstimator):  # type: ignore[misc]
    """`classes_` is sorted, as scorers assume. Inside the tree, a Categorical's own order settles ties."""

    class_weight: str | dict[Any, float] | None = None

    def predict(self, X: Any) -> NDArray[Any]:
        decided = self.tree_.decide(self._outputs(X)).astype(np.intp)
        column_of_class = np.zeros(len(self.tree_.schema.classes), np.intp)
        column_of_class[self._class_of_column] = range(len(self.classes_))
        return self.classes_[column_of_class[decided]]

    def predict_proba(self, X: Any) -> Floats:
        return self._outputs(X)[:, self._class_of_column]

    def _encode_target(self, y: Any) -> tuple[tuple[str, ...], list[Any], Floats]:
        return inputs.encode_classes(y)

    def _weighted(self, table: EncodedTable, labels: list[Any]) -> EncodedTable:
        if not isinstance(self.class_weight, dict):
            return table
        # A fold may lack a class, so a stray key is a slip only while some class goes without a weight.
        strays = [key for key in self.class_weight if key not in labels and key not in table.schema.classes]
        if strays and any(label not in self.class_weight for label in labels if label is not None):
            raise ValueError(f"class_weight names {strays[0]!r}, which is not a class of y.")
        factors = np.array([self.class_weight.get(label, 1.0) for label in labels], np.float64)
        return table.with_weights(table.weights * factors[table.targets.astype(np.intp)])

    def _adopt(self, model: Model, has_names: bool) -> Self:
        tree = model.tree
        counted = zip(tree.schema.classes, tree.arrays.tallies[0], strict=True)
        labels: Sequence[Any] = model.labels or [name if count else None for name, count in counted]
        present = [index for index, label in enumerate(labels) if label is not None]
        self._class_of_column = sorted(present, key=labels.__getitem__)
        ascending = [labels[index] for index in self._class_of_column]
        self.classes_ = np.array(ascending, dtype=object if type(ascending[0]) is str else None)
        return super()._adopt(model, has_names)


class TreeRegressor(RegressorMixin, TreeEstimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        return self.tree_.decide(self._outputs(X))
