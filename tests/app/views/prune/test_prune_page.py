"""The Prune page without a browser."""

import re
import shlex

import numpy as np
import pytest
from typer.testing import CliRunner

from app_running import run_page, words_on
from treetutor.data.encoded import encode
from treetutor.growing.settings import Settings
from treetutor.player.pruning.story import PruningStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import split_rows
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome
from treetutor.pruning.validation_size import prune_by_size
from treetutor_app.cli.commands import app as commands
from treetutor_app.state.catalogue import DATASETS, load_builtin


def encoded(slug, **options):
    table = load_builtin(slug, **options)
    return encode(table.X, table.y)


def looks_at(story, step):
    reel = story.reel(Position(step))
    picture = next(one for one in reel.pictures if step in one.steps)
    looks = {node: [look for at, look in line if at <= step][-1] for node, line in picture.timelines.items()}
    return reel.frames[step], picture, looks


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
    table = encoded(slug, rows=80, noise=0.4)
    learned = learn(table, Settings(algorithm), pruning, split_rows(table))
    story = PruningStory("key", learned)
    for step in range(len(story)):
        frame, _, looks = looks_at(story, step)
        if not (story.timing.is_weighing(step) and "lit" in looks.values()):
            assert f"<b>{list(looks.values()).count('leaf')}</b> lea" in frame.status
    assert sum(look in ("test", "leaf") for look in looks.values()) == learned.tree.n_nodes


def test_nodes_move_only_when_a_branch_is_raised_and_when_the_cut_parts_go():
    learned = learn(encoded("german-credit").keeping(np.arange(1000) < 300), Settings("c45"))
    story = PruningStory("key", learned)
    raisings = [step.number for step in learned.steps if step.outcome == Outcome.RAISED]
    boxes = [looks_at(story, step)[1].boxes for step in range(len(story))]
    assert raisings
    moves = [step for step in range(1, len(story)) if boxes[step] != boxes[step - 1]]
    assert moves == [*(2 * n + 2 for n in raisings), len(story) - 1]
    assert len(boxes[-1]) == learned.tree.n_nodes


def test_a_large_tree_is_sent_in_windows():
    learned = learn(encoded("sine", rows=900), Settings("cart"), Pruning("reduced_error"))
    story = PruningStory("key", learned)
    frame, picture, looks = looks_at(story, 401)
    assert looks[frame.focus] == "lit"
    assert len(picture.boxes) < learned.grown.n_nodes / 3


def test_a_tiny_validation_set_over_prunes():
    found = prune_by_size(encoded("circles", rows=200), Settings("cart"), n_seeds=4)
    assert found.leaves[0] < found.leaves[-1] <= found.grown_leaves
    assert found.errors[0] > found.errors[-1]


def test_pruning_helps_on_the_opening_table():
    methods = run_page("prune", prune_tab="methods").dataframe[0].value.set_index("Method")
    accuracy = methods.iloc[:, -1].str.rstrip("%").astype(float)
    assert methods.columns[-1].endswith("test rows")
    assert accuracy["Reduced-error"] > accuracy["None"] + 5


def test_zhous_example_is_one_click_away():
    app = run_page("prune")
    next(button for button in app.button if button.label == "Zhou: post-pruning").click().run()
    app.session_state["link"].values["prune_tab"] = "methods"
    app.session_state["link"].is_ahead_of_address = True
    scores = app.run().dataframe[0].value.set_index("Method")["7 validation rows"]
    assert list(scores[["None", "Early stopping", "Reduced-error"]]) == ["42.9%", "71.4%", "71.4%"]


def test_a_small_table_is_not_split():
    app = run_page("prune", data="playtennis", prune_tab="methods")
    assert any("With 14 rows, too few can be held out" in text for text in words_on(app))
    assert "Reduced-error" not in next(box for box in app.selectbox if box.label == "Method").options
    assert "14 training rows" in app.dataframe[0].value


@pytest.mark.parametrize("tab", ["error", "alpha", "regions", "tiny", "calculator"])
def test_a_tree_of_one_leaf_has_every_view(tab):
    app = run_page("prune", data="sine", rows=40, max_depth=0, prune_tab=tab)
    assert any(
        text.startswith(("Pruning moves", "Cross-val", "Grown: 1 leaf", "With 1", "Weakest"))
        for text in words_on(app)
    )


def test_the_command_shown_gives_the_tree_shown():
    app = run_page("prune", data="iris", algorithm="cart", split="all", cp=0.1, prune_tab="export")
    arguments = app.code[0].value.replace("FILE", str(DATASETS / "iris.csv")).split()[1:]
    rules = CliRunner().invoke(commands, [*arguments, "--format", "rules", "--score-folds", "0"]).stdout
    # rpart keeps two splits of the iris table at this cp.
    assert len(re.findall("setosa|versicolor|virginica", rules)) == 3


def test_the_command_shown_carries_the_split_and_gives_zhous_tree():
    link = {
        "data": "watermelon-holdout",
        "pruning": "reduced_error",
        "convention": "zhou",
        "tie_order": "脐部",
    }
    app = run_page("prune", split="column:split", prune_tab="export", **link)
    arguments = shlex.split(app.code[0].value)[1:]
    arguments[1] = str(DATASETS / "watermelon-holdout.csv")
    assert "7 leaves, depth 3" in CliRunner().invoke(commands, [*arguments, "--score-folds", "0"]).stdout
