import math
import re

import numpy as np
import pytest

from pruning.tables import builtin
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
from treetutor.explain.ensembles.wording import wording_of
from treetutor.text.numbers import format_number


def working_of(slug, settings, row):
    encoded = builtin(slug)
    return wording_of(fit_ensemble(encoded, settings)).prediction(encoded.values[:, row])


def test_li_hangs_three_stumps_outvote_the_first_on_point_seven():
    working = working_of("ten-points", AdaBoostSettings(n_estimators=3, half=True, criterion="error"), 6)
    assert "predicts “-1”. Its weight is α = 0.424" in working.tree_caption(0).text
    share = (0.6496 + 0.7520) / (0.4236 + 0.6496 + 0.7520)
    assert f"“1”, which has {100 * share:.1f}% of the vote" in working.result_caption().text


def test_li_hangs_boosting_tree_adds_up_to_his_prediction():
    settings = GradientSettings(n_estimators=6, max_depth=1, learning_rate=1.0, start="zero")
    working = working_of("ten-steps", settings, 0)
    assert "from 0.000 to 6.237" in working.tree_caption(0).text
    assert "= 5.630" in working.result_working().text


def test_log_odds_become_a_probability():
    working = working_of("playtennis", GradientSettings(n_estimators=4), 0)
    score, chance = re.search(r"e\^\(−\(?(.+?)\)+ = (.+)", working.result_working().text).groups()
    assert 1 / (1 + math.exp(-float(score.replace("−", "-")))) == pytest.approx(float(chance), abs=1e-3)


def test_the_weighted_median_is_marked_where_half_of_the_weight_is_reached():
    working = working_of("sine", AdaBoostSettings(n_estimators=7), 20)
    pairs = sorted((part.answer, part.added[0]) for part in working.parts)
    reached = np.cumsum([alpha for _, alpha in pairs])
    median = pairs[int(np.argmax(reached >= reached[-1] / 2))][0]
    marked = re.search('<tr class="winner"><td>[^<]+</td><td>([^<]+)', working.result_working().html)
    assert marked[1] == format_number(median) == format_number(working.prediction)
