"""The Prune page without a browser."""

import re
import shlex

import pytest
from typer.testing import CliRunner

from app_running import components_on, run_page, words_on
from treetutor.data.builtin import DATASETS
from treetutor_app.cli.commands import app as commands
from treetutor_app.views.prune import page

EXAMPLE = {"data": "exam", "rows": "160", "noise": "0.4", "data_seed": "360", "algorithm": "cart"}


def test_pruning_helps_on_the_opening_table():
    methods = run_page("prune", **EXAMPLE, prune_tab="methods").dataframe[0].value.set_index("Method")
    accuracy = methods.iloc[:, -1].str.rstrip("%").astype(float)
    assert methods.columns[-1].endswith("test rows")
    assert accuracy["Reduced-error pruning"] > accuracy["No pruning"] + 5


def test_a_step_on_the_example_names_its_table_in_the_link(monkeypatch):
    play = page.play
    monkeypatch.setattr(page, "play", lambda story, step, obey, *__: step.set(3) or play(story, step, obey))
    assert run_page("prune").session_state["link"].values.items() >= EXAMPLE.items()


@pytest.mark.parametrize("link", [{"prune_step": "last"}, {"prune_tab": "regions"}, {"algorithm": "cart"}])
def test_a_released_link_that_names_no_table_opens_on_its_own(link):
    """Release 0.3.0 pruned its example from 9 leaves to 4."""
    (player,) = components_on(run_page("prune", **link))
    assert "from 9 leaves to <b>4</b>" in player.proto.json


def test_zhous_example_is_one_click_away():
    app = run_page("prune")
    next(button for button in app.button if button.label == "Zhou: post-pruning").click().run()
    app.session_state["link"].values["prune_tab"] = "methods"
    app.session_state["link"].is_ahead_of_address = True
    scores = app.run().dataframe[0].value.set_index("Method")["7 validation rows"]
    assert list(scores[["No pruning", "Pre-pruning", "Reduced-error pruning"]]) == ["42.9%", "71.4%", "71.4%"]


def test_a_small_table_is_not_split():
    app = run_page("prune", data="playtennis", prune_tab="methods")
    assert any("rows to keep some for validation" in text for text in words_on(app))
    assert "Reduced-error pruning" not in next(box for box in app.selectbox if box.label == "Method").options
    assert "14 training rows" in app.dataframe[0].value


@pytest.mark.parametrize("tab", ["error", "alpha", "regions", "tiny", "calculator"])
def test_a_tree_of_one_leaf_has_every_view(tab):
    app = run_page("prune", data="sine", rows=40, max_depth=0, prune_tab=tab)
    assert any(
        text.startswith(("Pruning moves", "The errors come", "With 1", "Cost-complexity"))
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
