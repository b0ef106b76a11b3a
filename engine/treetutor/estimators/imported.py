"""`from_model`: another library's fitted model as one of our estimators, with no refit."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from treetutor.data.encoded import EncodedTable
from treetutor.data.errors import TableError
from treetutor.data.schema import Floats
from treetutor.data.spellings import label_text
from treetutor.data.table import Column
from treetutor.drawing.svg import top_svg
from treetutor.ensembles.ensemble import checked_number
from treetutor.estimators import inputs
from treetutor.estimators.base import NODES_IN_A_NOTEBOOK, Classifier, Estimator, Regressor
from treetutor.estimators.pipelines import cannot_write, input_columns, last_step, output_names
from treetutor.explain.imported.working import ImportedWorking
from treetutor.export.formats import export
from treetutor.export.model import EnsembleModel, Model
from treetutor.export.saved.document import read_content
from treetutor.growing.settings import Settings
from treetutor.importers import opening, scikit_learn
from treetutor.importers.input_columns import on_input_columns
from treetutor.importers.lightgbm_text import read_lightgbm_object
from treetutor.importers.model import ImportedModel
from treetutor.importers.rows import encode_attributes, sorted_labels
from treetutor.importers.stored import ONE_CLASS, numbered_classes, refusal
from treetutor.importers.xgboost_json import read_xgboost_object
from treetutor.tree.tree import Tree

_READERS = {"xgboost": read_xgboost_object, "lightgbm": read_lightgbm_object}
_NEVER_FITTED = "An imported model is never fitted again. Fit the original, and import that."


class ImportedEstimator(Estimator[EnsembleModel]):
    """Another library's model. It predicts as the original does, through TreeTutor's trees."""

    steps_: Pipeline | None = None  # those before the model, if it ended a pipeline
    rows_: inputs.Rows | None = None  # what went into those steps

    @property
    def imported_(self) -> ImportedModel:
        model = self._fitted().ensemble
        assert isinstance(model, ImportedModel)
        return model

    @property
    def estimators_(self) -> tuple[Tree, ...]:
        return self.imported_.trees

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        raise TypeError(_NEVER_FITTED)

    def explain(self, node: int = 0, member: int = 0) -> ImportedWorking:
        """The library's split at a node of `estimators_[member]`, among the candidates as we score them."""
        tree = self.estimators_[checked_number(member, len(self.estimators_), "tree")]
        return ImportedWorking(self.imported_, member, checked_number(node, tree.n_nodes, "node"))

    def export(self, format: str = "text") -> str:
        """The model as text or json; a single tree also as rules, dot, svg, latex, python or sql."""
        if format in ("json", "python", "sql") and self.steps_ is not None:
            return self._without_steps().export(format)
        if format == "html":
            raise ValueError(
                "An imported model has no worked solution. Use treetutor.show(model).save(path)."
            )
        tree = self.imported_.single_tree
        return export(Model(tree, Settings("cart")) if tree and format != "json" else self._fitted(), format)

    def save(self, path: str | os.PathLike[str], columns: Sequence[Column] = ()) -> None:
        """Write the model as JSON, which `load_model` and the app open without the other library."""
        Estimator.save(self._without_steps(), path, columns)

    def __repr__(self) -> str:
        return f"from_model({self.imported_.stored.title})"

    def _display(self) -> dict[str, str]:
        tree, shown = self.imported_.single_tree, super()._display()
        return shown | {"image/svg+xml": top_svg(tree, NODES_IN_A_NOTEBOOK)} if tree else shown

    def _without_steps(self) -> "ImportedEstimator":
        """The same model, with the work of the pipeline's steps moved into the tests of its trees."""
        if self.steps_ is None:
            return self
        if self.rows_ is None:
            raise cannot_write("that needs its training rows, as in from_model(pipeline, X, y)")
        has_names, frame = isinstance(self.rows_, pd.DataFrame), pd.DataFrame(self.rows_)
        if not has_names:
            frame = frame.set_axis(inputs.default_names(frame.shape[1]), axis=1).infer_objects()
        columns = input_columns(
            self.steps_, frame, lambda rows: self._values(rows if has_names else rows.to_numpy())
        )
        is_sparse = issparse(self.steps_.transform(self.rows_[:1]))
        has_numbers = any(column.feeds and not column.attribute.is_category for column in columns)
        if is_sparse and has_numbers and self.imported_.stored.library == "XGBoost":
            raise cannot_write("XGBoost takes a 0 in its sparse output as missing; use sparse_threshold=0")
        with suppress(KeyError, TableError):
            model = ImportedModel.of(on_input_columns(self.imported_, columns, has_names))
            plain = imported_estimator(replace(self._fitted(), ensemble=model))
            ours = self.imported_.predict_outputs(self._values(self.rows_))
            if np.array_equal(model.predict_outputs(plain._values(self.rows_)), ours):
                return plain
        raise cannot_write("trees on its input columns would predict some rows differently")

    def _learn(self, table: EncodedTable, labels: list[Any]) -> EnsembleModel:
        raise TypeError(_NEVER_FITTED)

    def _values(self, X: Any) -> Floats:
        return self._encoded(X if self.steps_ is None else self.steps_.transform(X))

    def _encoded(self, X: Any) -> Floats:
        model = self.imported_
        if issparse(X) and model.stored.library == "XGBoost":  # which takes an absent cell as missing
            X = inputs.dense(X, np.nan)
        rows, names = inputs.as_rows(X), model.schema.names
        has_all = set(names) <= set(map(str, getattr(rows, "columns", ())))
        return encode_attributes(model.schema, rows, has_all or (model.stored.has_names and not self.steps_))


class ImportedClassifier(Classifier[EnsembleModel], ImportedEstimator):
    """Another library's classifier."""


class ImportedRegressor(Regressor[EnsembleModel], ImportedEstimator):
    """Another library's regressor."""


def imported_estimator(model: EnsembleModel) -> ImportedEstimator:
    kind = ImportedRegressor if model.ensemble.schema.is_regression else ImportedClassifier
    return kind()._adopt(model, has_names=False)


def from_model(
    model: Any, X: Any = None, y: Any = None, sample_weight: ArrayLike | None = None
) -> ImportedEstimator:
    """Open a model of scikit-learn, XGBoost or LightGBM. Raises ValueError if it cannot be reproduced.

    Args:
        model: A fitted estimator, a pipeline that ends in one, a search such as `GridSearchCV`, a `Booster`,
            or the path of XGBoost's JSON or LightGBM's text.
        X, y, sample_weight: What it was fitted on. With these, `explain` and `show` score the candidate
            splits; without, they show only what the model stores.
    """
    if type(X).__name__.endswith(("DMatrix", "Dataset")):
        raise ValueError(f"Give the X and y that the {type(X).__name__} was made from.")
    if (X is None) != (y is None):
        raise ValueError("Give both X and y, or neither.")
    steps, model = last_step(model)
    given = None if steps is None or X is None or issparse(X) or np.ndim(X) != 2 else inputs.as_rows(X)
    if steps is not None and X is not None:
        X = steps.transform(X)
    rows = X if X is None or issparse(X) else inputs.as_rows(X)
    found = _read(model, rows, y) if steps is None else _read(model, _named(steps, rows), y)
    labels = _labels(found, getattr(model, "classes_", ()), y)
    ours = imported_estimator(EnsembleModel(found, labels=labels))
    ours.steps_, ours.rows_ = steps, given
    if rows is not None:
        ours.model_ = replace(
            ours.model_, ensemble=opening.with_rows(found, ours._encoded(rows), y, sample_weight)
        )
    return ours


def _named(steps: Pipeline, rows: Any) -> Any:
    """Something with the names of a pipeline's output columns, if its steps give names."""
    if isinstance(rows, pd.DataFrame):
        return rows
    try:
        return pd.DataFrame(columns=output_names(steps))
    except AttributeError:
        return rows


def _read(model: Any, X: Any, y: Any) -> ImportedModel:
    content = read_content(model) if isinstance(model, str | os.PathLike) else None
    if isinstance(model, Estimator) or (content and opening.is_our_file(content)):
        raise ValueError("This is TreeTutor's own model. Use it as it is, or open its file with load_model.")
    if content is not None:
        return opening.read_model_file(content, X, y)
    if isinstance(model, scikit_learn.MODELS):
        check_is_fitted(model)
        found = opening.imported(scikit_learn.read_scikit_learn(model), X, y)
        return replace(found, row_weights=partial(scikit_learn.row_weights, model))
    for kind in type(model).__mro__:
        if read := _READERS.get(kind.__module__.partition(".")[0]):
            if getattr(model, "n_classes_", None) == 1:
                raise refusal(ONE_CLASS)
            return opening.imported(read(model, X), X, y)
    raise refusal(type(model).__name__)


def _labels(model: ImportedModel, own: Any, y: Any) -> tuple[Any, ...]:
    """The classes in their own type: the estimator's, or y's, or a booster's numbers."""
    classes = model.schema.classes
    given = () if y is None or not classes else sorted_labels(y)
    for labels in (own, given):
        if tuple(map(label_text, labels)) == classes:
            return tuple(labels)
    return tuple(range(len(classes))) if classes == numbered_classes(len(classes)) else classes
