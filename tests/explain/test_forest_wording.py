import re
from collections import Counter

from pruning.tables import builtin
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.forest.samples import draw_caption, sample_caption, sample_working
from treetutor.explain.forest.trees import root_working
from treetutor.explain.forest.votes import ForestVotes, red_or_green, vote_caption, vote_working
from treetutor.explain.working import Working
from treetutor_app.state.catalogue import load_builtin


def test_fourteen_rows_give_the_published_shares():
    sample = fit_forest(builtin("playtennis"), ForestSettings(n_estimators=1)).bootstrap(0)
    distinct, working = len(set(sample.draws.tolist())), sample_working(sample).text
    assert "1 − (1 − 1/14)^14 = 64.6%" in working
    assert "1 − 1/e = 63.2%" in working
    assert f"{distinct}/14 = {100 * distinct / 14:.1f}%" in working
    assert (
        f"contains {distinct} different rows of the 14 training rows. {14 - distinct} rows were never drawn"
        in sample_caption(sample, 0).text
    )


def test_each_draw_names_its_row_and_counts_its_copies():
    table = builtin("playtennis")
    sample, seen = fit_forest(table, ForestSettings(n_estimators=1)).bootstrap(0), Counter()
    for draw, row in enumerate(sample.draws.tolist()):
        seen[row] += 1
        caption = draw_caption(table, sample, draw).text
        assert f"Row {row + 1} (PlayTennis = {load_builtin('playtennis').y.iloc[row]})" in caption
        assert (f"{seen[row]} copies" if seen[row] > 1 else "put back") in caption


def test_the_books_ten_trees_vote_red_and_average_green():
    assert (
        "vote predicts “Red”, and the mean probability predicts “Green”" in vote_caption(red_or_green()).text
    )
    assert re.search(r"Red +6 +0\.450\nGreen +4 +0\.550", vote_working(red_or_green()).text)


def test_a_ballot_agrees_with_the_forest_under_both_rules():
    table = builtin("penguins")
    forest = fit_forest(table, ForestSettings(n_estimators=6, max_depth=1))
    averaged, voted = (forest.with_voting(rule).predict(table.values, 4) for rule in ("average", "majority"))
    assert (averaged != voted).any()
    for row in range(0, table.n_rows, 5):
        ballot = ForestVotes.of(forest, table.values, row, 4)
        assert (ballot.by_average, ballot.by_majority) == (averaged[row], voted[row])


def test_the_root_lists_what_was_on_offer_and_what_was_not():
    table = builtin("iris")
    forest = fit_forest(table, ForestSettings(method="extra_trees", n_estimators=1, min_samples_split=7))
    offered, _, rest = root_working(forest, Working(forest.replay(0), 0)).text.partition("Not tried")
    assert sorted((name in offered) - (name in rest) for name in table.schema.names) == [-1, -1, 1, 1]
    assert "fewer than 7 rows" in rest
