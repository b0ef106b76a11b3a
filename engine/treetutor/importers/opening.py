"""Chooses the reader for a model or its file, and puts the model beside some rows."""

import codecs
import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treetutor.data.encoded import table_of
from treetutor.data.schema import Floats
from treetutor.ensembles.newton.trees import incomplete_attributes
from treetutor.importers.lightgbm_text import read_lightgbm
from treetutor.importers.model import ImportedModel
from treetutor.importers.rows import encode_targets, named_after
from treetutor.importers.stored import StoredModel, UnsupportedModelError, reading
from treetutor.importers.trees import with_neighbours
from treetutor.importers.xgboost_json import read_xgboost
from treetutor.text.messages import sentences, tr


def is_our_file(content: bytes) -> bool:
    return b'"treetutor-' in content[:200]


def read_model_file(content: bytes, X: Any, y: Any) -> ImportedModel:
    """Read XGBoost's JSON or LightGBM's text. Raises UnsupportedModelError."""
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if re.match(rb"tree\r?\n", content):
        with reading("LightGBM"):
            return imported(read_lightgbm(content.decode(), X), X, y)
    if re.match(rb'\{\s*"(learner|version)"', content):
        with reading("XGBoost"):
            return imported(read_xgboost(json.loads(content), X), X, y)
    if content.startswith(b"\x80"):
        what = tr("This file is a pickle. Opening one can run any program, so TreeTutor never does.")
    else:
        what = tr("This file is not a model that TreeTutor can open.")
    advice = tr(
        "Save an XGBoost model with `{xgboost}`, a LightGBM model with `{lightgbm}`, and any "
        "other with `{ours}`.",
        xgboost='save_model("model.json")',
        lightgbm='booster_.save_model("model.txt")',
        ours='treetutor.from_model(model).save("model.json")',
    )
    raise UnsupportedModelError(sentences(what, advice).text)


def imported(stored: StoredModel, X: Any, y: Any) -> ImportedModel:
    return ImportedModel.of(named_after(stored, X, y))


def with_rows(
    model: ImportedModel, values: Floats, y: Any, weights: ArrayLike | None = None
) -> ImportedModel:
    targets = encode_targets(model.schema, y)
    if len(targets) != values.shape[1]:
        raise ValueError(f"X has {values.shape[1]} rows but y has {len(targets)}.")
    table = table_of(model.schema, values.copy(), targets, weights)
    incomplete = incomplete_attributes(table)
    trees = (
        one if one.incomplete == incomplete else replace(one, incomplete=incomplete) for one in model.trees
    )
    if not model.stored.single_precision:
        distinct = [np.unique(np.append(column[~np.isnan(column)], [-np.inf, np.inf])) for column in values]
        trees = (with_neighbours(one, distinct) for one in trees)
    return replace(model, table=table, trees=tuple(trees))
