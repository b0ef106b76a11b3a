from pkgutil import resolve_name
from typing import get_args

import pytest

import treetutor
from treetutor.ensembles.methods import METHODS
from treetutor.explain.ensembles.wording import wording_of
from treetutor.export.saved.ensemble import EnsembleRecord
from treetutor_app.cli.options import AnyAlgorithm


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("y", [list("aabbcc"), [0.5, 1.5, 2.5, 4.5, 7.5, 9.5]])
def test_a_registered_method_fits_explains_saves_and_loads(name, y):
    method, X = METHODS[name], [[number] for number in range(6)]
    kind = getattr(treetutor, method.estimators[isinstance(y[0], float)])
    estimator = kind(n_estimators=2).fit(X, y)
    assert estimator.ensemble_.settings.method == name
    assert issubclass(resolve_name(method.record), EnsembleRecord)
    # Gradient boosting grows a tree for each class in each round.
    n_trees = 6 if name.endswith("_boosting") and isinstance(y[0], str) else 2
    assert f"{n_trees} trees" in wording_of(estimator.ensemble_).prediction([0.0]).result_caption().text
    loaded = treetutor.load_model(estimator.export("json").encode())
    assert type(loaded) is kind
    assert loaded.predict(X).tolist() == estimator.predict(X).tolist()
    assert name.replace("_", "-") in get_args(AnyAlgorithm)
