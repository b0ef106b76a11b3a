import json
import re
from itertools import product
from pathlib import Path
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from app_running import components_on, run_page, words_on
from pruning.tables import builtin
from treetutor.data.encoded import encode
from treetutor.ensembles.adaboost import fit_adaboost
from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
from treetutor.explain.adaboost.rounds import AdaBoostRun
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.gradient.rounds import GradientRun
from treetutor.player.adaboost.story import AdaBoostStory
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.gradient.story import GradientStory
from treetutor.player.story import Position
from treetutor_app.state import ensembles

MANUAL = (Path(__file__).parents[4] / "docs" / "pages" / "boosting.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"`/([\w-]+)\?(\S+)` \| (.+) \|", MANUAL)
AWKWARD = {
    "one row of each class": ({"x": [1, 2]}, ["a", "b"]),
    "one class": ({"x": [1, 2, 3]}, ["a", "a", "a"]),
    "one number": ({"x": [1, 2, 3]}, [0.1, 0.1, 0.1]),
    "nothing to split on": ({"x": [5, 5, 5], "z": ["u", "u", "u"]}, ["a", "b", "a"]),
    "gaps": ({"x": [1, 2, 3, 4, None], "z": [None] * 4 + [1.0]}, [0.0, 2, 10, 12, 1]),
    "a class for each row": ({"x": range(12)}, list("abcdefghijkl")),
    "markup": ({"<b>": ["$x$", "&", "&", "[x](y)"]}, ["<i>", "<i>", "&", "{}"]),
    "dates": ({"day": pd.date_range("2020-01-01", periods=5)}, [1e12, -3e12, 2e12, 5e12, 0]),
}


def adaboost_story(table, **settings):
    model = fit_adaboost(table, AdaBoostSettings(**settings))
    return AdaBoostStory("", AdaBoostRun(model, model.staged_errors(table)), regions_of(model))


def gradient_story(table, **settings):
    model = fit_gradient_boosting(table, GradientSettings(**settings))
    return GradientStory("", GradientRun(model), regions_of(model))


def regions_of(model):
    return EnsembleRegions(model, (0, 1)[: len(model.schema.attributes)])


def shown_at(story, beat, chapter):
    """The layers that can be seen, as one element."""
    layers = story.chapter(chapter).layers
    seen = [one.svg for one in layers if one.first <= beat and (one.last is None or beat <= one.last)]
    return ElementTree.fromstring(f"<g>{''.join(seen)}</g>")


def sent_to_player(app):
    return json.loads(components_on(app)[0].proto.json)


@pytest.mark.parametrize(("page", "query", "shows"), EXAMPLES)
def test_each_link_in_the_manual_shows_its_figures(page, query, shows):
    sent = sent_to_player(run_page(page, **dict(parse_qsl(query))))
    panel = sent["panels"][sent["frames"][str(sent["cue"]["step"])]["panel"]]
    figures = re.findall(r"\d[\d,.]*\d", shows)
    assert len(EXAMPLES) == 4
    assert figures
    assert set(figures) <= set(re.findall(r"<td[^>]*>([^<]+)", panel))


@pytest.mark.parametrize("data", ["ten-points", "penguins", "ten-steps"])
@pytest.mark.parametrize(
    ("page", "prefix", "tabs"),
    [
        ("adaboost", "ada", ["errors", "rows", "alpha", "margins"]),
        ("gradient-boosting", "boost", ["loss", "rows", "learning"]),
    ],
)
def test_every_tab_opens_for_two_classes_many_classes_and_numbers(page, prefix, tabs, data):
    for tab in tabs:
        params = {f"{prefix}_tab": tab, f"{prefix}_n_estimators": 2, f"{prefix}_step": "last"}
        app = run_page(page, data=data, **params)
        assert app.dataframe if tab == "rows" else app.get("plotly_chart")


def test_the_rows_tab_has_li_hangs_weights_after_round_two():
    app = run_page("adaboost", ada_step=8, ada_tab="rows")
    assert "Round 2: e = 0.2143, α = 0.6496, Z = 0.8207" in words_on(app)
    expected = [1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22]
    assert app.dataframe[0].value.iloc[:, -3].astype(float).tolist() == pytest.approx(expected, abs=1e-5)


def test_moving_between_rounds_never_refits(monkeypatch):
    fits, fit = [], ensembles.fit_ensemble
    monkeypatch.setattr(
        ensembles, "fit_ensemble", lambda *given, **more: fits.append(1) or fit(*given, **more)
    )
    for step in (1, 9, "last"):
        run_page("gradient-boosting", boost_learning_rate=0.123, boost_step=step)
    assert len(fits) == 1


def test_a_setting_that_does_not_apply_is_absent():
    def labels(page, **params):
        sidebar = run_page(page, **params).sidebar
        return {one.label for one in (*sidebar.number_input, *sidebar.selectbox, *sidebar.toggle)}

    for_classes, for_numbers = labels("adaboost"), labels("adaboost", data="rent", ada_n_estimators=2)
    assert for_classes - for_numbers == {"α with the ½", "Choose splits by"}
    assert for_numbers - for_classes == {"Loss of a row", "Seed"}
    with_huber = labels("gradient-boosting", boost_loss="huber") - labels("gradient-boosting")
    assert with_huber == {"A leaf's median", "Quantile for δ"}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("make", [adaboost_story, gradient_story])
def test_every_step_of_an_awkward_table_is_drawn_and_worded(make, name):
    X, y = AWKWARD[name]
    wide = make(encode(pd.DataFrame(X), pd.Series(y)), n_estimators=2, learning_rate=1)
    for story, step in product((wide, wide.on_phone), range(0, len(wide), 12)):
        reel = story.reel(Position(step))
        assert step in reel.frames
        written = [frame.caption + frame.panel for frame in reel.frames.values()]
        for markup in (*written, *(picture.svg for picture in reel.pictures)):
            ElementTree.fromstring(f"<div>{markup.replace('<wbr>', '')}</div>")
            assert not re.search(r"(?<![a-zA-Z])(nan|inf)(?![a-z])|np\.", re.sub('base64,[^"]+', "", markup))


def test_a_markers_area_is_in_proportion_to_its_weight():
    story = adaboost_story(builtin("ten-points"), n_estimators=3, half=True, criterion="error")
    weighted = shown_at(story, 0, chapter=1).find("g[@opacity='0.9']")
    radii = sorted(
        float(radius) for path in weighted for radius in re.findall(r"m-([\d.]+) 0a", path.get("d"))
    )
    assert np.square(radii) / radii[0] ** 2 == pytest.approx([1, 1, 1, *[(1 / 6) / (1 / 14)] * 3], rel=0.03)


def test_a_gradient_trees_leaves_show_what_is_added():
    # p is 3/5 for every row, so the leaves get 0.4/0.24 and −0.6/0.24, and a tenth of that is added.
    table = encode(pd.DataFrame({"x": range(5)}), pd.Series(["yes"] * 3 + ["no"] * 2))
    story = gradient_story(table, n_estimators=1)
    assert {"γ₁ = +1.6667", "γ₂ = −2.5"} <= set(shown_at(story, 2, chapter=1).itertext())
    assert {"adds +0.1667", "adds −0.25"} <= set(shown_at(story, 3, chapter=1).itertext())
    opened = MemberStory("", story.run.model, 0).reel(Position(0)).pictures[0].svg
    assert ">adds +0.1667<" in opened
    assert ">adds −0.25<" in opened


@pytest.mark.parametrize(("page", "prefix"), [("adaboost", "ada"), ("gradient-boosting", "boost")])
def test_a_large_table_is_sampled_and_says_so(page, prefix):
    params = {f"{prefix}_n_estimators": 12, f"{prefix}_max_depth": 6, f"{prefix}_step": 25}
    sent = sent_to_player(run_page(page, data="moons", rows=4000, noise=0.5, **params))
    assert len(json.dumps(sent)) < 1_500_000
    assert all("of 3000 training rows drawn" in picture["remark"] for picture in sent["pictures"])
    assert any("x1 and x2 have more than 255 distinct values" in panel for panel in sent["panels"])


def test_a_lone_stump_gives_its_attribute_all_the_importance():
    link = {"boost_n_estimators": 1, "boost_max_depth": 1, "ensemble_test": 0, "boost_tab": "importance"}
    (bars,) = run_page("gradient-boosting", data="diabetes", **link).get("plotly_chart")
    plot = json.loads(bars.proto.spec)
    # The best first cut of this table, as scikit-learn finds it too.
    assert plot["layout"]["yaxis"]["ticktext"][0] == "s5"
    assert plot["data"][1]["text"][:2] == [" 100.0%", " 0.0%"]


def test_a_phone_gets_the_same_steps_drawn_within_its_own_canvas():
    story = adaboost_story(builtin("boosting-toy"))
    wide, narrow = (one.reel(Position(0)) for one in (story, story.on_phone))
    assert story.key != story.on_phone.key
    assert [frame.caption for frame in wide.frames.values()] == [
        one.caption for one in narrow.frames.values()
    ]
    for reel, width in ((wide, 620), (narrow, 400)):
        rights = re.findall(r'<image x="([\d.]+)" y="[\d.]+" width="([\d.]+)"', reel.pictures[0].svg)
        assert width - 10 < max(float(left) + float(across) for left, across in rights) <= width
