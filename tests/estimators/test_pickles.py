"""Estimators that an earlier release pickled, each beside the answers and the working that it gave then."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest

from treetutor.explain.growing.plain import working_text


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickles_of_version_0_2_predict_and_explain_as_they_did():
    X, models = pickle.loads(gzip.decompress(Path(__file__).with_name("pickled-by-0.2.0.gz").read_bytes()))
    assert len(models) == 6
    for model, shares, working in models.values():
        assert model.predict_proba(X) == pytest.approx(np.array(shares))
        assert _figures(working_text(model.explain(0))) == _figures(working)


def _figures(text):
    return [word for word in text.split() if any(map(str.isdigit, word))]
