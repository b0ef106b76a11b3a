import html
import json
import math
import re

import numpy as np
import pytest

from app_running import run_page, upload, words_on
from treetutor.data.encoded import encode
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.ensembles.wording import wording_of
from treetutor.player.predicting.ensemble_story import EnsemblePredictionStory
from treetutor.player.story import Position
from treetutor.text.numbers import figure
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.widgets import saving


def working_of(slug, settings, row):
    table = load_builtin(slug)
    encoded = encode(table.X, table.y)
    return wording_of(fit_ensemble(encoded, settings)).prediction(encoded.values[:, row])


def test_li_hangs_three_stumps_outvote_the_first_on_point_seven():
    working = working_of("ten-points", AdaBoostSettings(n_estimators=3, half=True, criterion="error"), 6)
    assert "says -1 with a weight of 0.424" in working.tree_caption(0).text
    share = (0.6496 + 0.7520) / (0.4236 + 0.6496 + 0.7520)
    assert f"1, with {100 * share:.1f}% of the vote" in working.result_caption().text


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
    assert marked[1] == figure(median) == figure(working.prediction)


@pytest.mark.parametrize("slug", ["watermelon-missing", "contact-lenses", "rent"])
@pytest.mark.parametrize("kind", [ForestSettings, AdaBoostSettings, GradientSettings])
def test_a_blank_row_has_a_step_for_each_tree_and_ends_in_the_ensembles_prediction(slug, kind):
    ensemble = working_of(slug, kind(n_estimators=3), 0).ensemble
    blank = np.full(len(ensemble.schema.attributes), np.nan)
    story = EnsemblePredictionStory("", wording_of(ensemble).prediction(blank), None)
    frames = story.reel(Position(0)).frames
    assert len(frames) == len(ensemble.trees) + 2
    predicted, classes = ensemble.predict(blank[:, None])[0], ensemble.schema.classes
    assert f"<b>{classes[int(predicted)] if classes else figure(predicted)}</b>" in html.unescape(
        frames[len(story) - 1].caption
    )
    assert not re.search(r"\bnan\b", str(frames) + "".join(p.svg for p in story.reel(Position(0)).pictures))


def test_a_second_file_is_predicted_by_the_chosen_ensemble():
    app = run_page("predict", data="ten-steps", model="gradient-boosting")
    upload(app, "more.csv", "x,y\n1,5.56\n10,9.05\n", "second")
    assert "Gradient boosting: 6 trees, from 10 training rows." in words_on(app)
    assert app.dataframe[0].value.iloc[:, 0].tolist() == ["5.630", "8.950"]


@pytest.mark.parametrize("page", ENSEMBLE_PAGES.values(), ids=ENSEMBLE_PAGES)
def test_a_work_file_holds_the_page_with_its_table_settings_and_open_tree(page, monkeypatch):
    files = {}
    monkeypatch.setattr(saving, "download", lambda title, write, *_: files.update({title: write}))
    chosen = {page.named("n_estimators"): "2", page.named("tree"): "2", page.named("tree_tab"): "export"}
    run_page(page.path, **chosen)
    work = json.loads(files["Work file"]())
    assert work["settings"] == chosen | {"page": page.path}
    assert page.example in work["table"].values()
