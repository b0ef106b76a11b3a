"""The model inside a pipeline or a search, and what a pipeline's steps do to each column."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from treetutor.data.schema import Attribute, Floats
from treetutor.data.spellings import label_text
from treetutor.importers.input_columns import InputColumn

_ENCODERS = (preprocessing.OneHotEncoder, preprocessing.OrdinalEncoder)
_SCALERS = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.MaxAbsScaler,
    preprocessing.RobustScaler,
)


def cannot_write(reason: str) -> ValueError:
    return ValueError(
        f"This pipeline cannot be written out: {reason}. To write the model that reads the output of its "
        "steps, use from_model(pipeline[-1])."
    )


def last_step(model: Any) -> tuple[Pipeline | None, Any]:
    """The steps before the model, if any, and the model. Of a search, such as GridSearchCV, its best."""
    before = []
    while True:
        if isinstance(model, Pipeline):
            before += [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
            model = model[-1]
        elif hasattr(model, "refit") and hasattr(model, "cv"):
            check_is_fitted(model)
            if not model.refit:
                raise ValueError("With refit=False a search keeps no model. Fit one with its best_params_.")
            model = model.best_estimator_
        else:
            return Pipeline([(str(at), step) for at, step in enumerate(before)]) if before else None, model


def output_names(steps: Pipeline) -> list[str]:
    """The names of the steps' output. Only a column whose values have changed keeps its step's prefix."""
    names, last = list(steps.get_feature_names_out()), steps[-1]
    if not isinstance(last, ColumnTransformer):
        return names
    plain = {name for name, step, _ in last.transformers_ if _keeps_units(step)}
    short = [name.partition("__")[2] if name.rpartition("__")[0] in plain else name for name in names]
    return short if len(set(short)) == len(short) else names


def _keeps_units(step: Any) -> bool:
    if isinstance(step, Pipeline):
        return all(_keeps_units(inner) for _, inner in step.steps)
    return isinstance(step, preprocessing.OneHotEncoder) or (
        _keeps_order(step) and not isinstance(step, _SCALERS)
    )


def input_columns(steps: Pipeline, X: pd.DataFrame, transform: Callable[[Any], Floats]) -> list[InputColumn]:
    """Find what the steps make of each column of X, by changing it in one row. `transform` runs them."""
    categories = dict(_categories(steps, X, is_first=True))
    found = []
    for name, cells in X.items():
        if name in categories:
            levels = [level for level in categories[name] if not pd.isna(level)]
            attribute, tried = Attribute(str(name), "category", tuple(map(label_text, levels))), levels
        elif pd.api.types.is_numeric_dtype(cells) and cells.notna().any():
            attribute, tried = Attribute(str(name), "number"), [float(cells.min()), float(cells.max()) + 1]
        else:
            continue
        kind = object if attribute.is_category and not pd.api.types.is_numeric_dtype(cells) else np.float64
        outputs_for = partial(_outputs_with, transform, X, name)
        outputs, if_missing = outputs_for(np.array(tried, kind)), None
        with suppress(TypeError, ValueError):  # an encoder may take no missing value
            if_missing = outputs_for(np.array([np.nan], kind))[:, 0]
        precision: Any = np.float32 if cells.dtype == np.float32 else np.float64
        numbers = np.unique(np.array([] if attribute.is_category else cells.dropna(), precision))
        found.append(InputColumn(attribute, tried, outputs, if_missing, numbers, outputs_for))
    return found


def _outputs_with(transform: Callable[[Any], Floats], X: pd.DataFrame, name: Any, cells: Any) -> Floats:
    rows = X.iloc[[0] * len(cells)].reset_index(drop=True)
    rows[name] = pd.Series(cells, dtype=cells.dtype)
    return transform(rows)


def _categories(step: Any, X: pd.DataFrame, is_first: bool) -> Iterator[tuple[Any, Any]]:
    """Each encoded column's categories. Raises ValueError at a step that a tree's test cannot replace."""
    if isinstance(step, Pipeline):
        for at, (_, inner) in enumerate(step.steps):
            yield from _categories(inner, X, is_first and at == 0)
            if isinstance(inner, (ColumnTransformer, *_ENCODERS)):
                X = X.iloc[:, :0]  # later steps get other columns
    elif isinstance(step, ColumnTransformer) and is_first:
        for _, inner, columns in step.transformers_:
            if (chosen := pd.DataFrame(_safe_indexing(X, columns, axis=1))).shape[1]:
                yield from _categories(inner, chosen, is_first=True)
    elif isinstance(step, _ENCODERS) and len(step.categories_) == X.shape[1]:
        yield from zip(X, step.categories_, strict=True)
    elif not _keeps_order(step):
        raise cannot_write(f"no test on one column can replace its {type(step).__name__}")


def _keeps_order(step: Any) -> bool:
    """Whether a step only scales each column, or fills in its missing values."""
    if isinstance(step, SimpleImputer):
        return bool(pd.isna(step.missing_values)) and not step.add_indicator
    if isinstance(step, preprocessing.FunctionTransformer):
        return step.func is None
    is_scaler = isinstance(step, _SCALERS) and not getattr(step, "clip", False)
    return is_scaler or step in (None, "passthrough", "drop")
