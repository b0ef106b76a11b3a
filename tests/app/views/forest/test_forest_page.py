import base64
import json
import random
import re

import numpy as np
import pandas as pd
import pytest

from app_running import problems_on, run_page, words_on
from plain_text import plain
from pruning.tables import builtin
from treetutor import RandomForestClassifier
from treetutor.data.encoded import encode
from treetutor.data.sampling import sample_of
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.forest.trees import errors_table
from treetutor.player.browser_files import chunk_to_json
from treetutor.player.story import Position
from treetutor_app.state import ensembles, link, settings, sources
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES, FOREST
from treetutor_app.views.ensembles import player as ensemble_player
from treetutor_app.views.forest import experiments, preview

TABS = ("trees", "error", "vote", "bootstrap", "why", "methods", "importance", "export")


@pytest.fixture
def played(monkeypatch):
    """The stories that pages put in the player."""
    stories, play = [], ensemble_player.play
    monkeypatch.setattr(
        ensemble_player, "play", lambda story, *more, **_: stories.append(story) or play(story, *more)
    )
    return stories


@pytest.mark.parametrize(
    ("slug", "method"),
    [("playtennis", "bagging"), ("penguins", "forest"), ("sine", "extra_trees"), ("rent", "forest")],
)
def test_every_tab_opens(slug, method):
    for step, tab in enumerate(TABS, 1):
        chosen = {"forest_method": method, "forest_n_estimators": 3, "forest_noise": "yes"}
        app = run_page("forest", data=slug, forest_tab=tab, forest_step=3 * step, **chosen)
        assert not problems_on(app)
        assert app.tabs


def test_the_caption_gives_the_error_on_the_test_rows(played):
    run_page("forest", data="wine", forest_n_estimators=3, forest_max_depth=1)
    story = played[-1]
    forest, table = story._forest, builtin("wine")
    held_out = forest.training.weights == 0
    shares = sum(tree.predict_outputs(table.values) for tree in forest.trees)
    wrong = (shares.argmax(axis=1) != table.targets)[held_out]
    caption = plain(story.chunk(Position(len(story) - 1)).frames[len(story) - 1].caption)
    assert f"error rate on 44 test rows is {100 * wrong.mean():.1f}%" in caption


@pytest.mark.parametrize(
    ("tab", "words"),
    [
        ("bootstrap", "a sample is expected to contain"),
        ("trees", "What the ensemble predicts after 2 trees"),
        ("accuracy", "The final model, after 3 trees"),
        ("export", "The whole ensemble"),
    ],
)
def test_a_link_to_a_merged_tab_opens_on_its_contents_at_the_same_step(tab, words):
    app = run_page("forest", data="playtennis", forest_n_estimators=3, forest_step=20, forest_tab=tab)
    assert words in " ".join(words_on(app))
    assert len(app.tabs) == 5 + (tab == "export")


def test_stepping_and_voting_never_refit_and_few_steps_are_sent(monkeypatch, played):
    fits = []
    monkeypatch.setattr(ensembles, "fit_ensemble", lambda *a, **k: fits.append(a[1]) or fit_ensemble(*a, **k))
    chosen = {"data": "moons", "rows": 60, "forest_n_estimators": 500, "forest_random_state": 4321}
    for more in ({}, {"forest_step": 700}, {"forest_voting": "majority"}, {"forest_tree": 9}):
        run_page("forest", **chosen, **more)
    assert [fit.n_estimators for fit in fits] == [500, 1]
    chunk = played[0].chunk(Position(700))
    assert 700 in chunk.frames
    assert len(json.dumps(chunk_to_json(chunk))) < 1_000_000


def test_a_large_table_gets_fewer_trees_and_a_bounded_sample():
    numbers = pd.Series(np.arange(100_000.0))
    rows = ensembles.TrainTestRows("", encode(pd.DataFrame({"x": numbers}), numbers), None)
    allowed = ensembles.limit_rounds(rows, ForestSettings(n_estimators=500, max_samples=10**6))
    assert 1 <= allowed.n_estimators <= 25
    assert allowed.max_samples == 500_000


def test_the_example_is_only_for_a_visitor_who_has_chosen_no_table():
    def table_on(app):
        return app.sidebar.selectbox[0].value

    assert table_on(run_page("forest", forest_n_estimators=2)) == "moons"
    assert table_on(run_page("forest", forest_n_estimators=2, data="rent")) == "rent"


def test_no_two_pages_share_a_param():
    names = [page.named(name) for page in ENSEMBLE_PAGES.values() for name in page.parsers]
    names += [param.name for param in (settings.GROWING | settings.PRUNING).values()]
    assert len(names) == len(set(names))
    for page in ENSEMBLE_PAGES.values():
        assert {page.named("step"), page.named("tree")} <= set(sources.ABOUT_ONE_TABLE)
        assert isinstance(page.parsers["n_estimators"], link.Bounded)


@pytest.mark.parametrize("seed", range(10))
def test_a_malformed_link_never_gives_a_traceback(seed):
    draw = random.Random(seed)
    junk = ["", "-1", "0", "1", "99999999999", "nan", "none", "yes", "<b>", "last", "extra_trees", "1e999"]
    names = [
        *map(FOREST.named, (*FOREST.parsers, "step", "tree_step", "row")),
        "ensemble_test",
        "across",
        "up",
    ]
    chosen = {name: draw.choice(junk) for name in names} | {"forest_n_estimators": draw.choice([-1, 1, 2])}
    chosen |= {"forest_tree": draw.choice(junk)} if seed % 3 == 0 else {"forest_tab": draw.choice(TABS)}
    app = run_page("forest", data=draw.choice(["playtennis", "rent", "watermelon-missing"]), **chosen)
    assert not problems_on(app)
    assert app.button or words_on(app)


def test_a_long_fit_first_shows_the_errors_of_its_own_first_trees(monkeypatch):
    shown = []
    monkeypatch.setattr(preview, "_FEWEST_CELLS_TIMES_TREES", 0)
    monkeypatch.setattr(preview, "show_working", lambda working, _: shown.append(working))
    monkeypatch.setattr("treetutor_app.views.forest.page.ensemble_player", lambda *given: shown.append(given))
    run_page("forest", forest_n_estimators=20, forest_random_state=4321).run()
    (first, (study, story, _), _again) = shown
    assert first.text.startswith("The first 5 of 20 trees")
    assert first.text.endswith(errors_table(study.ensemble, story.errors, 5).text)


def test_experiments_sample_a_large_table_in_the_layout_that_the_engine_is_compiled_for(monkeypatch):
    monkeypatch.setattr(experiments, "_MOST_ROWS", 30)
    table = load_builtin("iris")
    sample = sample_of(encode(table.X, table.y), 30)
    assert sample.values.shape == (4, 30)
    assert sample.values.flags.c_contiguous
    app = run_page("forest", data="iris", forest_n_estimators=2, forest_max_samples=100, forest_tab="why")
    said = "learns from 30 training rows, and is scored on 30 test rows. To save time, these are a sample"
    assert said in " ".join(words_on(app))


@pytest.mark.parametrize(("n_trees", "is_said"), [(10, False), (12, True)])
def test_importance_from_some_of_the_trees_says_so(monkeypatch, n_trees, is_said):
    monkeypatch.setattr(experiments, "_MOST_ROWS_SHUFFLED", 0)
    link = {"forest_method": "extra_trees", "forest_n_estimators": n_trees, "forest_tab": "importance"}
    said = " ".join(words_on(run_page("forest", data="iris", **link)))
    assert (f"uses 10 of the forest's {n_trees} trees" in said) == is_said


def test_accuracy_is_that_of_the_librarys_forest():
    table = load_builtin("iris")
    model = RandomForestClassifier(n_estimators=3, max_depth=1, random_state=0).fit(table.X, table.y)
    link = {"forest_n_estimators": 3, "forest_max_depth": 1, "ensemble_test": 0, "forest_tab": "accuracy"}
    app = run_page("forest", data="iris", **link)
    assert [metric.value for metric in app.metric] == [f"{model.score(table.X, table.y):.1%}"]
    assert "There are no test rows" in " ".join(words_on(app))


@pytest.mark.parametrize(
    ("page", "prefix", "tab"), [("forest", "forest", "error"), ("adaboost", "ada", "errors")]
)
def test_an_error_curve_for_numbers_ends_on_the_rmse_that_the_player_and_the_scores_give(page, prefix, tab):
    choices = {"data": "sine", "split": "random", f"{prefix}_n_estimators": 3, f"{prefix}_step": "last"}
    scores = run_page(page, **choices, **{f"{prefix}_tab": "accuracy"}).metric
    rmse = [one.value for one in scores if "RMSE" in one.label][-1]
    app = run_page(page, **choices, **{f"{prefix}_tab": tab})
    plot = json.loads(app.get("plotly_chart")[0].proto.spec)
    curve = next(one["y"] for one in plot["data"] if re.fullmatch(r"\d+ test rows", one["name"]))
    assert f"{np.frombuffer(base64.b64decode(curve['bdata']), curve['dtype'])[-1]:.3f}" == rmse
    assert plot["layout"]["yaxis"]["title"]["text"].startswith("RMSE")
    assert any("RMSE" in one.proto.json and rmse in one.proto.json for one in app.get("bidi_component"))
