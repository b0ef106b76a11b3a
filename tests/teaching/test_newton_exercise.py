"""The answers to the exercise of Newton boosting are XGBoost's."""

import json
import re

import numpy as np
import pytest
import xgboost

from by_hand import holds, unquoted
from treetutor.teaching.exercises import make_exercise


@pytest.mark.parametrize("seed", range(8))
def test_the_gain_and_the_leaf_value_are_xgboosts(seed):
    exercise = make_exercise("newton-boosting", seed)
    stated = r"λ = (\S+)\. Let y be 1 for (.+), and other.* p = (\S+) of.* with the split (.+)\."
    reg_lambda, name, start, condition = re.search(stated, unquoted(exercise.statement)).groups()
    rows, (_, hessian, gain, leaf) = exercise.frame.to_dict("records"), exercise.questions
    sides = xgboost.DMatrix(
        [[float(holds(condition, row))] for row in rows], exercise.frame.iloc[:, -1] == name
    )
    settings = {"objective": "binary:logistic", "tree_method": "exact", "eta": 1, "min_child_weight": 0}
    model = xgboost.train(settings | {"lambda": reg_lambda, "base_score": start, "nthread": 1}, sides, 1)
    root = json.loads(model.get_dump(with_stats=True, dump_format="json")[0])
    assert (root["gain"], root["cover"]) == pytest.approx((gain.answer, hessian.answer * len(rows)), abs=1e-5)
    in_leaf = [holds(leaf.label.removeprefix("Leaf value for "), row) for row in rows]
    added = model.predict(sides, output_margin=True)[in_leaf] - np.log(float(start) / (1 - float(start)))
    assert added == pytest.approx(leaf.answer, abs=1e-5)
