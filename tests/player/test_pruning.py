import json
import re

import numpy as np
import pytest

from pruning.tables import builtin, noisy_table
from treetutor.growing.settings import Settings
from treetutor.player.pruning.story import PruningStory
from treetutor.player.pruning.tidying import TidyingStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, split_rows
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome


def looks_at(story, step):
    chunk = story.chunk(Position(step))
    picture = next(one for one in chunk.pictures if step in one.steps)
    looks = {node: [look for at, look in line if at <= step][-1] for node, line in picture.timelines.items()}
    return chunk.frames[step], picture, looks


@pytest.mark.parametrize(
    ("slug", "algorithm", "pruning"),
    [
        ("moons", "c45", Pruning("pessimistic", cut=(1,), restored=(2,))),
        ("penguins", "c45", Pruning("reduced_error", early_stopping=True)),
        ("sine", "cart", Pruning("cost_complexity", folds=3)),
        ("sine", "cart", Pruning("depth", folds=3)),
        ("votes", "cart", Pruning(cp=0.01)),
    ],
)
def test_each_step_counts_the_leaves_that_it_draws(slug, algorithm, pruning):
    table = builtin(slug, rows=80, noise=0.4)
    learned = learn(table, Settings(algorithm), pruning, split_rows(table))
    story = PruningStory("key", learned)
    for step in range(len(story)):
        frame, _, looks = looks_at(story, step)
        if not (story.timing.is_weighing(step) and "lit" in looks.values()):
            assert f"<b>{list(looks.values()).count('leaf')}</b> lea" in frame.status
    assert sum(look in ("test", "leaf") for look in looks.values()) == learned.tree.n_nodes


def test_nodes_move_only_when_a_branch_is_raised_and_when_the_cut_parts_go():
    learned = learn(builtin("german-credit").keeping(np.arange(1000) < 300), Settings("c45"))
    story = PruningStory("key", learned)
    raisings = [step.number for step in learned.steps if step.outcome == Outcome.RAISED]
    drawn = [looks_at(story, step)[1].parents for step in range(len(story))]
    assert raisings
    moves = [step for step in range(1, len(story)) if drawn[step] != drawn[step - 1]]
    assert moves == [*(2 * n + 2 for n in raisings), len(story) - 1]
    assert len(drawn[-1]) == learned.tree.n_nodes


def test_a_large_tree_is_sent_in_windows():
    learned = learn(builtin("sine", rows=900), Settings("cart"), Pruning("reduced_error"))
    story = PruningStory("key", learned)
    frame, picture, looks = looks_at(story, 401)
    assert looks[frame.focus] == "lit"
    assert len(picture.parents) < learned.grown.n_nodes / 3


def leaf_cells(view, step):
    """The left, bottom, right and top of each leaf's cell, with its colour."""
    for path in re.findall("<path .*?/>", view.partition):
        timeline = json.loads(re.search("data-timeline='(.*?)'", path)[1])
        if [style for at, style in timeline if at <= step][-1:] == ["leaf"]:
            box = re.search(r'd="M(\S+) (\S+)H(\S+)V(\S+)H', path).groups()
            yield *map(float, box), re.search('fill="(.*?)"', path)[1]


@pytest.mark.parametrize(
    ("slug", "algorithm", "pruning"),
    [
        ("exam", "cart", Pruning("reduced_error", cut=(0,))),
        ("exam", "cart", Pruning("none", early_stopping=True)),
        ("moons", "c45", Pruning("pessimistic")),
        ("moons", "c50", Pruning()),
        ("votes", "id3", Pruning("cost_complexity", folds=3)),
        ("penguins", "c50", Pruning()),
        ("titanic", "cart", Pruning("depth", folds=3)),
    ],
)
def test_the_partition_has_each_steps_leaves_and_crosses_its_errors(slug, algorithm, pruning):
    table = builtin(slug, rows=80, noise=0.4)
    learned = learn(table, Settings(algorithm), pruning, split_rows(table))
    story = (TidyingStory if algorithm == "c50" else PruningStory)("key", learned)
    held_out, before = learned.roles == Role.VALIDATION, None
    for step in range(len(story)):
        frame, tree = story.chunk(Position(step)).frames[step], story.tree_at(step)
        cells = list(leaf_cells(frame.data, step))
        assert sum((right - left) * (top - bottom) for left, bottom, right, top, _ in cells) == pytest.approx(
            1e4, rel=5e-3
        )
        if not (story.timing.is_stopping_early(step) and story.timing.is_weighing(step)):
            assert len(cells) == tree.n_leaves
        assert f">{tree.n_leaves} lea" in frame.data.html
        if frame.focus is None and "data-plots" in frame.data.html:
            n_wrong = (tree.predict(table.values) != table.targets)[held_out].sum()
            assert frame.data.html.count("dot wrong") == n_wrong
        if step < story.timing.last:
            assert (frame.data.html, cells) != before
        before = frame.data.html, cells


def test_a_regression_draws_its_stairs_and_both_error_curves():
    table = builtin("sine", rows=40)
    story = PruningStory(
        "key", learn(table, Settings("cart"), Pruning("reduced_error"), split_rows(table, 0.25, 0))
    )
    html = story.chunk(Position(0)).frames[0].data.html
    assert re.search('class="stairs" d="(.*?)"', html)[1].count("L") == 2 * 30 - 1
    assert re.findall('class="error (.*?)"', html) == ["training", "validation"]


def test_the_top_line_says_how_many_of_the_tables_rows_train():
    table = noisy_table(0, 200)
    learned = learn(table, Settings("cart"), roles=split_rows(table, 0, 0.25))
    assert "It trains on 150 of the table" in PruningStory("key", learned).chunk(Position(0)).goal
