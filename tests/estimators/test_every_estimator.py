"""Every public estimator is documented, and can be pickled."""

import pickle
import re

import pytest

import treetutor
from ensembles.tables import mixed_frame


@pytest.fixture(params=[name for name in treetutor.__all__ if name.endswith(("Classifier", "Regressor"))])
def estimator(request):
    return getattr(treetutor, request.param)()


def test_each_parameter_is_documented_with_its_default(estimator):
    documented = re.findall(r"^(\w+) : .+, default=(.+)\n    \S", estimator.__doc__, re.MULTILINE)
    assert sorted(documented) == [(name, repr(value)) for name, value in estimator.get_params().items()]


def test_the_documented_attributes_are_those_that_fitting_gives(estimator):
    switches = {"oob_score", "bootstrap", "rules", "winnow"} & estimator.get_params().keys()
    estimator.set_params(**dict.fromkeys(switches, True)).fit(*table_for(estimator))
    fitted = {name for name in dir(estimator) if re.fullmatch(r"[a-z]\w*_", name)}
    assert set(re.findall(r"^(\w+_) : ", estimator.__doc__, re.MULTILINE)) == fitted


def test_a_pickle_predicts_and_explains_as_the_original_does(estimator):
    X, y = table_for(estimator)
    copy = pickle.loads(pickle.dumps(estimator.fit(X, y)))
    assert copy.predict(X).tolist() == estimator.predict(X).tolist()
    assert repr(copy.explain(0)) == repr(estimator.explain(0))
    assert "gain" in repr(copy.explain(0)).lower()


def table_for(estimator):
    return mixed_frame(2 if hasattr(estimator, "predict_proba") else 0, n_rows=40)
