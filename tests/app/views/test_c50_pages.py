"""C5.0 on the pages, and every step of its stories."""

import re

import pytest

from app_running import run_page, words_on
from pruning.tables import builtin, noisy_table
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.growing import GrowthStory
from treetutor.player.pruning.tidying import TidyingStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import split_rows


def listed_cells(app):
    listing = next(each.proto.body for each in app.get("html") if 'class="listing"' in each.proto.body)
    return re.findall("<td[^>]*>(.*?)</td>", listing)


def captions(story):
    frames = {}
    for step in range(len(story)):
        if step not in frames:
            reel = story.reel(Position(step))
            assert any(step in picture.steps for picture in reel.pictures)
            frames |= reel.frames
    assert not re.search(
        r"C4\.5|J48|\bnan\b", " ".join(frame.caption + frame.panel for frame in frames.values())
    )
    return re.sub("<[^>]+>", "", " ".join(frame.caption for frame in frames.values()))


@pytest.mark.parametrize(
    ("options", "classes"),
    [({}, 3), ({"subsets": False}, 2), *(({"costs": (("k0", "k1", 3),)}, n) for n in (2, 3))],
)
def test_every_step_has_words_of_its_own_algorithm(options, classes):
    table = noisy_table(1, 120, classes, gaps=0.05)
    learned = learn(table, Settings("c50", **options), roles=split_rows(table, 0, 0.2))
    grown, final = (Replay(learned.table, learned.settings, tree) for tree in (learned.grown, learned.tree))
    growing = captions(GrowthStory("key", grown, final, False, False))
    assert ("values of c" in growing) == learned.settings.subsets
    pruning = captions(TidyingStory("key", learned))
    assert ("left to spend" in pruning) == (not learned.settings.costs)
    assert "Last, tidying" in pruning


def test_regrowing_is_told():
    assert "raised and regrown" in captions(TidyingStory("key", learn(noisy_table(0, 150), Settings("c50"))))


def test_the_rule_set_is_a_table_and_predict_shows_the_rules_that_fire():
    link = {"data": "iris", "algorithm": "c50", "rules": "yes"}
    cells = listed_cells(run_page("grow", **link))
    assert cells[3::7] == ["50", "48", "46", "46"]  # cover and lift, as R's C50 gives them
    assert cells[6::7] == ["2.942", "2.880", "2.875", "2.813"]
    assert any(text.startswith("1 rule fires") for text in words_on(run_page("predict", **link)))


def test_boosted_trees_vote_on_predict():
    app = run_page("predict", data="iris", algorithm="c50", trials=5, boosted_tree=3)
    assert any(text.startswith("5 trees vote") for text in words_on(app))


def test_winnowing_gives_a_reason_for_each_attribute():
    cells = listed_cells(run_page("grow", data="votes", algorithm="c50", winnow="yes"))
    assert sorted(cells[::3]) == sorted(builtin("votes").schema.names)
    assert set(cells[2::3]) == {"Kept", "Removed"}


@pytest.mark.parametrize(
    "link",
    [
        {"data": "rent"},
        {"data": "iris", "convention": "rpart", "criterion": "gini"},
        {"data": "iris", "costs": '[["bad", "good", 5]]', "rules": "yes", "trials": 4},
        {"data": "iris", "costs": "[[1]]", "pruning": "reduced_error", "trials": 3},
        {"data": "playtennis", "costs": '[["No", "Yes", 5]]', "tab": "accuracy", "prune_tab": "export"},
    ],
)
@pytest.mark.parametrize("page", ["grow", "prune"])
def test_choices_that_do_not_fit_are_left_out(page, link):
    assert not [text for text in words_on(run_page(page, algorithm="c50", **link)) if "to go on" in text]
