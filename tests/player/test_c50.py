import re

import pandas as pd
import pytest

from pruning.tables import noisy_table
from treetutor.data.encoded import encode
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player.growing.story import GrowthStory
from treetutor.player.pruning.tidying import TidyingStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import split_rows


def captions(story):
    frames = {}
    for step in range(len(story)):
        if step not in frames:
            chunk = story.chunk(Position(step))
            assert any(step in picture.steps for picture in chunk.pictures)
            frames |= chunk.frames
    assert not re.search(
        r"C4\.5|J48|\bnan\b", " ".join(frame.caption + frame.panel for frame in frames.values())
    )
    return re.sub("<[^>]+>", "", " ".join(frame.caption for frame in frames.values()))


@pytest.mark.parametrize(
    ("options", "classes"),
    [({}, 3), ({"subsets": False}, 2), *(({"costs": (("k0", "k1", 3),)}, n) for n in (2, 3))],
)
def test_every_step_has_words_of_its_own_algorithm(options, classes):
    table = noisy_table(1, 120, classes, missing=0.05)
    learned = learn(table, Settings("c50", **options), roles=split_rows(table, 0, 0.2))
    grown, final = (Replay(learned.table, learned.settings, tree) for tree in (learned.grown, learned.tree))
    growing = captions(GrowthStory("key", grown, final, False, False))
    assert ("values of c" in growing) == learned.settings.subsets
    pruning = captions(TidyingStory("key", learned))
    assert ("C5.0 prunes only if that increase" in pruning) == (not learned.settings.costs)
    assert "C5.0 simplifies the tree" in pruning


def test_regrowing_is_told():
    assert "raised and regrown" in captions(TidyingStory("key", learn(noisy_table(0, 150), Settings("c50"))))


def test_tidying_lights_the_split_whose_threshold_it_moves():
    table = encode(pd.DataFrame({"x": [1, 2, 3, 4, 7, 8, 9, 10]}), pd.Series(list("aaaabbbb")))
    story = TidyingStory("key", learn(table, Settings("c50")))
    chunk = story.chunk(Position(last := len(story) - 1))
    assert "≤ 4<" in chunk.pictures[-1].svg
    assert (chunk.frames[last].focus, chunk.pictures[-1].timelines[0]) == (0, [(0, "lit")])


def test_tidying_that_changes_nothing_lights_the_tree_that_it_checked():
    table = encode(pd.DataFrame({"x": list("ppppqqqq")}), pd.Series(list("aaaabbbb")))
    story = TidyingStory("key", learn(table, Settings("c50")))
    timelines = story.chunk(Position(len(story) - 1)).pictures[-1].timelines
    assert [timelines[node] for node in range(3)] == [[(0, "lit")], [(0, "lit-leaf")], [(0, "lit-leaf")]]
