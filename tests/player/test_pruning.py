import numpy as np
import pytest

from pruning.tables import builtin
from treetutor.growing.settings import Settings
from treetutor.player.pruning.story import PruningStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import split_rows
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
