"""A tree that was built or pruned by hand is never replaced or dropped without a word."""

import pytest

from app_running import built, go_to, press, run_page, said, with_choices
from treetutor.growing.moves import Move
from treetutor_app.views.prune import page as prune_page
from treetutor_app.widgets.sidebar import choices

IRIS = {"data": "iris", "algorithm": "cart", "split": "all", "pruning": "none"}
# The root sets the setosa flowers apart, and this is the node that holds the others.
OTHERS = 2


@pytest.fixture
def trees(monkeypatch):
    """The finished tree of each page that was drawn."""
    shown, load = [], choices.load_study

    def loading(*arguments):
        study = load(*arguments)
        shown.append(study.learned.tree)
        return study

    monkeypatch.setattr(choices, "load_study", loading)
    return shown


@pytest.fixture
def pruned(monkeypatch, trees):
    """The Prune page after a click that leaves two leaves."""
    clicks, play = [f"cut {OTHERS}"], prune_page.play

    def clicking(story, step, obey, *others):
        if clicks:
            obey(clicks.pop())
        return play(story, step, obey, *others)

    monkeypatch.setattr(prune_page, "play", clicking)
    app = run_page("prune", **IRIS).run()
    assert [trees[0].n_leaves, trees[-1].n_leaves] == [9, 2]
    return app


@pytest.mark.parametrize("method", ["pessimistic", "cost_complexity", "depth"])
def test_a_cut_outlasts_a_change_of_method(method, pruned, trees):
    with_choices(pruned, pruning=method)
    assert trees[-1].n_leaves == 2
    assert "includes your pruning by hand" in said(go_to(pruned, "predict"))


def test_a_method_that_grows_another_tree_says_so_and_has_a_way_back(pruned, trees):
    assert "does not apply to this tree" in said(with_choices(pruned, pruning="reduced_error"))
    assert trees[-1].n_leaves > 2
    assert "does not apply" not in said(press(pruned, "Go back to that tree"))
    assert trees[-1].n_leaves == 2


def test_it_can_be_discarded_and_is_not_mentioned_on_another_table(pruned):
    assert "by hand" not in said(go_to(with_choices(pruned, data="wine"), "grow"))
    press(with_choices(pruned, data="iris", max_depth="2"), "Discard that pruning")
    assert not {"cut", "edited"} & set(pruned.session_state["link"].values)


def test_opening_a_set_up_from_compare_keeps_it(pruned, trees):
    press(with_choices(go_to(pruned, "compare"), compare_b="c45"), "Open B on the Grow page")
    assert "does not apply to this tree" in said(pruned)
    press(go_to(pruned, "compare"), "Open A on the Grow page")
    assert trees[-1].n_leaves == 2


def test_a_cut_in_a_link_of_release_0_3_applies_to_its_own_method_alone(trees):
    run_page("prune", **IRIS, cut=OTHERS, edited="4093f58c")
    run_page("prune", **IRIS | {"pruning": "cost_complexity"}, cut=OTHERS, edited="4093f58c")
    assert trees[0].n_leaves == 2 < trees[1].n_leaves


def test_a_hand_built_tree_that_was_pruned_says_so_and_can_be_had_whole(trees):
    app = run_page("predict", algorithm="c45", my_tree="yes", **built(Move("split", (), "Humidity")))
    assert "This is the tree that you built by hand. It was pruned from 2 leaves to 1 leaf." in said(app)
    assert "It was pruned" not in said(press(app, "Turn pruning off"))
    assert [trees[0].n_leaves, trees[-1].n_leaves] == [1, 2]


def test_a_split_that_c45_removes_whatever_the_method_is_explained():
    # Hot, Mild and Cool make 2, 2 and 1 errors, as many as the root's 5.
    app = run_page("predict", algorithm="c45", my_tree="yes", **built(Move("split", (), "Temperature")))
    assert "from 3 leaves to 1 leaf. C4.5 always removes splits that do not lower" in said(app)
    assert "Turn pruning off" not in [button.label for button in app.button]
