import base64
import html
import json
import random
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from app_running import run_page, words_on
from treetutor import RandomForestClassifier
from treetutor.data.encoded import encode
from treetutor.data.sampling import sample_of
from treetutor.ensembles.fitting import fit_ensemble
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.importance import impurity_importance, permutation_importance
from treetutor.ensembles.settings import AdaBoostSettings, ForestSettings, GradientSettings
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.forest.experiments import with_noise
from treetutor.explain.forest.samples import draw_caption, sample_caption, sample_working
from treetutor.explain.forest.trees import errors_table, root_working
from treetutor.explain.forest.votes import RED_OR_GREEN, ForestVotes, ballot_caption, ballot_working
from treetutor.explain.working import Working
from treetutor.player.browser_files import packed_reel
from treetutor.player.ensembles.members import MemberStory
from treetutor.player.story import Position
from treetutor_app.state import ensembles, link, settings, sources
from treetutor_app.state.catalogue import load_builtin
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES, FOREST
from treetutor_app.views.ensembles import player as ensemble_player
from treetutor_app.views.forest import experiments, preview

TABS = ("trees", "error", "vote", "bootstrap", "why", "methods", "importance", "export")


def encoded(slug):
    table = load_builtin(slug)
    return encode(table.X, table.y)


def plain(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup))


def problems_on(app):
    return [element.proto.body for element in app.get("html") if "words problem" in element.proto.body]


@pytest.fixture
def played(monkeypatch):
    """The stories that pages put in the player."""
    stories, play = [], ensemble_player.play
    monkeypatch.setattr(
        ensemble_player, "play", lambda story, step: stories.append(story) or play(story, step)
    )
    return stories


def test_fourteen_rows_give_the_published_shares():
    sample = fit_forest(encoded("playtennis"), ForestSettings(n_estimators=1)).bootstrap(0)
    distinct, working = len(set(sample.draws.tolist())), sample_working(sample).text
    assert "1 − (1 − 1/14)^14 = 64.6%" in working
    assert "1 − 1/e = 63.2%" in working
    assert f"{distinct}/14 = {100 * distinct / 14:.1f}%" in working
    assert (
        f"holds {distinct} of the 14 training rows, and leaves {14 - distinct} out"
        in sample_caption(sample, 0).text
    )


def test_each_draw_names_its_row_and_counts_its_copies():
    table = encoded("playtennis")
    sample, seen = fit_forest(table, ForestSettings(n_estimators=1)).bootstrap(0), Counter()
    for draw, row in enumerate(sample.draws.tolist()):
        seen[row] += 1
        caption = draw_caption(table, sample, draw).text
        assert f"row {row + 1} (PlayTennis = {load_builtin('playtennis').y.iloc[row]})" in caption
        assert (f"{seen[row]} copies" if seen[row] > 1 else "puts it back") in caption


def test_the_books_ten_trees_vote_red_and_average_green():
    assert (
        "majority vote says Red but the averaged probability says Green" in ballot_caption(RED_OR_GREEN).text
    )
    assert re.search(r"Red +6 +0\.450\nGreen +4 +0\.550", ballot_working(RED_OR_GREEN).text)


def test_a_ballot_agrees_with_the_forest_under_both_rules():
    table = encoded("penguins")
    forest = fit_forest(table, ForestSettings(n_estimators=6, max_depth=1))
    averaged, voted = (forest.with_voting(rule).predict(table.values, 4) for rule in ("average", "majority"))
    assert (averaged != voted).any()
    for row in range(0, table.n_rows, 5):
        ballot = ForestVotes.of(forest, table.values, row, 4)
        assert (ballot.by_average, ballot.by_majority) == (averaged[row], voted[row])


def test_the_root_lists_what_was_on_offer_and_what_was_not():
    table = encoded("iris")
    forest = fit_forest(table, ForestSettings(method="extra_trees", n_estimators=1, min_samples_split=7))
    offered, _, rest = root_working(forest, Working(forest.replay(0), 0)).text.partition("Not on offer")
    assert sorted((name in offered) - (name in rest) for name in table.schema.names) == [-1, -1, 1, 1]
    assert "n_min = 7" in rest


def test_impurity_likes_many_valued_noise_and_shuffling_does_not():
    forest = fit_forest(with_noise(encoded("titanic"), 0), ForestSettings(n_estimators=20))
    shares, rises = impurity_importance(forest), permutation_importance(forest).rises
    assert shares.argmax() == len(shares) - 2
    assert abs(rises[-2]) < rises.max() / 10


@pytest.mark.parametrize(
    "chosen",
    [ForestSettings(n_estimators=6), AdaBoostSettings(n_estimators=6), GradientSettings(n_estimators=6)],
)
def test_a_cell_of_the_regions_is_the_prediction_for_a_typical_row(chosen):
    frame, table = load_builtin("iris").X, encoded("iris")
    ensemble = fit_ensemble(table, chosen)
    slices = EnsembleRegions(ensemble, (0, 2))
    rows = table.values.copy()
    rows[0] += 0.001
    rows[2] += 0.001
    for index in (1, 3):
        rows[index] = sorted(frame.iloc[:, index])[74]
    for n_rounds in (2, 5, 3):
        regions = slices.after(n_rounds)
        across, up = (
            np.searchsorted(edges, rows[i]) - 1 for edges, i in zip(regions.edges, (0, 2), strict=True)
        )
        assert regions.outputs[up, across] == pytest.approx(ensemble.predict_outputs(rows, n_rounds))
    assert f"{frame.columns[3]} = 1.3" in slices.held().text


def test_a_weighted_member_never_calls_a_weight_a_number_of_rows():
    boosted = fit_ensemble(encoded("watermelon-missing"), AdaBoostSettings(n_estimators=2, max_depth=2))
    story = MemberStory("", boosted, 1)
    frames = [story.reel(Position(step)).frames[step] for step in range(len(story))]
    everything = " ".join(plain(frame.caption + frame.panel) for frame in frames)
    assert "add up to 1" in everything
    assert not re.search(r"\d\.\d+ rows|of its 1 row", everything)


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
    forest, table = story._forest, encoded("wine")
    held_out = forest.training.weights == 0
    shares = sum(tree.predict_outputs(table.values) for tree in forest.trees)
    wrong = (shares.argmax(axis=1) != table.targets)[held_out]
    caption = plain(story.reel(Position(len(story) - 1)).frames[len(story) - 1].caption)
    assert f"error on 44 test rows is {100 * wrong.mean():.1f}%" in caption


def test_stepping_and_voting_never_refit_and_few_steps_are_sent(monkeypatch, played):
    fits = []
    monkeypatch.setattr(ensembles, "fit_ensemble", lambda *a, **k: fits.append(a[1]) or fit_ensemble(*a, **k))
    chosen = {"data": "moons", "rows": 60, "forest_n_estimators": 500, "forest_random_state": 4321}
    for more in ({}, {"forest_step": 700}, {"forest_voting": "majority"}, {"forest_tree": 9}):
        run_page("forest", **chosen, **more)
    assert [fit.n_estimators for fit in fits] == [500, 1]
    reel = played[0].reel(Position(700))
    assert 700 in reel.frames
    assert len(json.dumps(packed_reel(reel))) < 1_000_000


def test_a_large_table_gets_fewer_trees_and_a_bounded_sample():
    numbers = pd.Series(np.arange(100_000.0))
    rows = ensembles.Rows("", encode(pd.DataFrame({"x": numbers}), numbers), None)
    allowed = ensembles.affordable(rows, ForestSettings(n_estimators=500, max_samples=10**6))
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
    monkeypatch.setattr(preview, "show_panes", lambda panes, *_: shown.extend(panes))
    monkeypatch.setattr("treetutor_app.views.forest.page.ensemble_player", lambda *given: shown.append(given))
    run_page("forest", forest_n_estimators=20, forest_random_state=4321).run()
    (first, (study, story, _), _again) = shown
    assert first.title == "The first 5 of 20 trees"
    assert first.beneath == errors_table(study.ensemble, story.errors, 5)


def test_experiments_sample_a_large_table_in_the_layout_that_the_engine_is_compiled_for(monkeypatch):
    monkeypatch.setattr(experiments, "_MOST_ROWS", 30)
    table = load_builtin("iris")
    sample = sample_of(encode(table.X, table.y), 30)
    assert sample.values.shape == (4, 30)
    assert sample.values.flags.c_contiguous
    app = run_page("forest", data="iris", forest_n_estimators=2, forest_max_samples=100, forest_tab="why")
    said = "on a sample of 30 test rows. To be quick, these forests learn from a sample of 30"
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
    assert "Every row trains" in " ".join(words_on(app))


@pytest.mark.parametrize(
    ("page", "prefix", "tab"), [("forest", "forest", "error"), ("adaboost", "ada", "errors")]
)
def test_an_error_curve_for_numbers_ends_on_the_rmse_that_the_player_and_the_scores_give(page, prefix, tab):
    choices = {"data": "sine", "split": "random", f"{prefix}_n_estimators": 3, f"{prefix}_step": "last"}
    scores = run_page(page, **choices, **{f"{prefix}_tab": "accuracy"}).metric
    rmse = [one.value for one in scores if "root mean" in one.label][-1]
    app = run_page(page, **choices, **{f"{prefix}_tab": tab})
    plot = json.loads(app.get("plotly_chart")[0].proto.spec)
    curve = next(one["y"] for one in plot["data"] if re.fullmatch(r"\d+ test rows", one["name"]))
    assert f"{np.frombuffer(base64.b64decode(curve['bdata']), curve['dtype'])[-1]:.3f}" == rmse
    assert plot["layout"]["yaxis"]["title"]["text"].startswith("RMSE")
    assert any("RMSE" in one.proto.json and rmse in one.proto.json for one in app.get("bidi_component"))
