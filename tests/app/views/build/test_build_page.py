"""The Build page's commands, and what the other pages make of a hand-built tree."""

import json
import random
import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from app_running import run_page, words_on


def _script(params):
    import streamlit as st

    from treetutor.player.story import Position
    from treetutor_app.state import hand_built, link
    from treetutor_app.state.language import choose_language
    from treetutor_app.state.study import load_study
    from treetutor_app.views.build.commands import build_state_for, handle_command
    from treetutor_app.views.build.page import building_story
    from treetutor_app.widgets.sidebar.choices import chosen_data

    state = st.session_state
    if "link" not in state:
        link.restore(params, None)
    choose_language()
    if act := state.pop("act", None):
        act()
    link.arrive("build")
    study = load_study(chosen_data())
    for command in state.pop("commands", ()):
        handle_command(command, study)
        building_story(build_state_for(study)).chunk(Position(0))
    state["build_state"] = build_state_for(study)
    state["frame"] = building_story(state["build_state"]).chunk(Position(0)).frames[0]
    state["moves"], state["values"] = hand_built.moves_on(study.data), link.values()


class Builder:
    """The page without its browser: commands go in, and the frame comes out."""

    def __init__(self, **params):
        self.app = AppTest.from_function(_script, args=(params,), default_timeout=180)
        if "lang" in params:
            self.app.query_params["lang"] = params["lang"]
        self.send()

    def send(self, *commands, act=None):
        self.app.session_state["commands"], self.app.session_state["act"] = commands, act
        assert not self.app.run().exception, [(one.message, one.stack_trace) for one in self.app.exception]
        return self

    def __getattr__(self, name):
        return self.app.session_state[name]

    @property
    def n_leaves(self):
        return self.build_state.building.tree.n_leaves


def switch_to(slug):
    from treetutor_app.state import sources

    return lambda: sources.use(sources.builtin(slug))


def test_undo_goes_back_through_every_kind_of_move():
    builder, sizes = Builder(), [1]
    for commands in (["try 2", "split"], ["next", "leaf"], ["finish_all"], ["go 0", "take_back"]):
        sizes.append(builder.send(*commands).n_leaves)
    assert (sizes[:3], sizes[4]) == ([1, 2, 2], 1)
    assert sizes[3] > 2
    assert [builder.send("undo").n_leaves for _ in range(4)] == sizes[-2::-1]
    assert builder.send("try 0", "split", "reset", "undo").n_leaves == 3


def test_a_bad_threshold_is_explained_and_loses_nothing():
    builder = Builder(data="iris", split="all").send("try 3")
    draft = builder.build_state.cursor.draft
    for command, reason in (
        ("threshold 9", "runs from 0.1 to 2.5"),
        ("split wide", "type a number"),
        ("threshold ", "Type a value"),
    ):
        assert reason in builder.send(command).frame.panel
        assert (builder.build_state.cursor.draft, builder.moves) == (draft, ())


def test_values_are_regrouped():
    """Of the 14 days, 5 are Sunny, with 2 Yes."""
    builder = Builder(algorithm="cart", build_ask="yes").send("try 0")
    assert builder.build_state.cursor.draft.groups == (("Sunny",), ("Overcast", "Rain"))
    assert "all the rows to the same branch" in builder.send("group 2 1").frame.panel
    tree = builder.send("group 1 0", "split").build_state.building.tree
    assert [
        (one.answer, tree.weight(child)) for one, child in zip(tree.conditions(0), (1, 2), strict=True)
    ] == [
        ("Sunny, Rain", 10),
        ("Overcast", 4),
    ]


def test_a_draft_is_not_carried_to_an_algorithm_that_splits_another_way():
    from treetutor_app.state import settings

    builder = Builder(algorithm="cart").send("try 0")
    assert builder.build_state.preview
    assert not builder.send(act=lambda: settings.GROWING["algorithm"].set("id3")).build_state.preview


def test_the_tree_outlives_another_table_another_algorithm_and_a_new_link():
    from treetutor_app.state import link, settings

    builder = Builder().send("try 0", "split")
    assert builder.send("try 2", "split 3", act=switch_to("iris")).n_leaves == 2
    assert builder.send(act=switch_to("playtennis")).n_leaves == 3
    builder.send(act=lambda: settings.GROWING["algorithm"].set("cart"))
    assert "has 3 branches, but CART allows only 2" in builder.frame.panel
    assert builder.send(act=lambda: link.restore({}, None)).n_leaves == 3
    assert Builder(**builder.values).send(act=switch_to("iris")).n_leaves == 2


def test_a_version_1_work_file_brings_back_its_hand_built_tree():
    from treetutor.export.model_file import open_any_model
    from treetutor_app.state.sources import File
    from treetutor_app.widgets.work_files import open_work_file

    saved = Path(__file__).parents[3] / "export" / "version_1"
    work = File("work.json", (saved / "hand-built-work.json").read_bytes())
    opened = Builder(data="iris").send(act=lambda: open_work_file(work))
    assert opened.moves == open_any_model(saved / "hand-built.json").settings.moves != ()


def test_released_work_under_a_limit_on_leaves_opens_as_the_tree_it_was():
    from treetutor.export.model_file import open_any_model
    from treetutor_app.state.sources import File
    from treetutor_app.widgets.work_files import open_work_file

    saved = Path(__file__).parents[3] / "export" / "version_1"
    work = File("work.json", (saved / "leaf-limit-work.json").read_bytes())
    link = json.loads(work.content)["settings"] | {"data": "wine"}
    for opened in (Builder(data="iris").send(act=lambda: open_work_file(work)), Builder(**link)):
        assert branches(opened.build_state.building.tree) == branches(
            open_any_model(saved / "leaf-limit.json").tree
        )


def branches(tree):
    return [str(tree.condition_into(node)) for node in list(tree.walk())[1:]]


@pytest.mark.parametrize("commands", [["finish_all"], ["finish", "next", "finish"]])
def test_finishing_under_a_limit_on_leaves_gives_the_algorithms_tree(commands):
    builder = Builder(data="wine", algorithm="cart", max_leaf_nodes="4", split="all").send("best", "next")
    build_state = builder.send(*commands).build_state
    assert branches(build_state.building.tree) == branches(build_state.study.learned.grown)


def test_it_goes_in_the_work_file():
    from treetutor_app.state import sources
    from treetutor_app.widgets.work_files import open_work_file, work_file

    files, builder = [], Builder().send("try 2", "split")
    builder.send(act=lambda: files.append(work_file(sources.current())()))
    opened = Builder(data="iris").send(act=lambda: open_work_file(sources.File("w.json", files[0].encode())))
    assert opened.moves == builder.moves != ()


@pytest.mark.parametrize(
    ("page", "more", "said"),
    [
        ("grow", {"tab": "accuracy"}, "can be too good"),
        ("prune", {"prune_tab": "export"}, "your splits from the Build page"),
        ("predict", {}, "This is the tree that you built by hand."),
        ("data", {"my_tree": "no"}, "This is the ID3 tree. The tree that you built by hand is kept."),
        ("build", {"build_tab": "export"}, "The files hold the finished tree"),
    ],
)
def test_pages_say_whose_tree_they_show(page, more, said):
    values = Builder().send("try 2", "split").values
    assert said in " ".join(words_on(run_page(page, **values | more)))


def test_a_damaged_link_says_so():
    values = Builder().send("try 2", "split").values
    damaged = {name: text[:-5] if name.startswith("built_") else text for name, text in values.items()}
    assert "is damaged" in Builder(**damaged).frame.panel
    assert "is damaged" in " ".join(words_on(run_page("grow", **damaged)))


def random_commands(seed, count):
    draw = random.Random(seed)
    kinds = ["try {0}", "try {0}", "split 0", "cut {0}", "group {0} {1}", "go {0}", "next", "next", "ask"]
    kinds += ["try {1}", "leaf", "finish", "undo", "take_back", "threshold {0}", "split"]
    return [draw.choice(kinds).format(draw.randrange(6), draw.randrange(3)) for _ in range(count)]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "c50", "cart"])
def test_any_commands_leave_a_tree_that_its_link_rebuilds(algorithm):
    builder = Builder(data="watermelon-missing", algorithm=algorithm)
    builder.send(*random_commands(algorithm, 40), "finish_all")
    assert not builder.build_state.building.unfit
    assert not builder.build_state.building.open_leaves()
    assert (
        Builder(**builder.values).build_state.building.tree.to_dict()
        == builder.build_state.building.tree.to_dict()
    )


@pytest.mark.parametrize(
    "params",
    [
        {"data": "playtennis"},
        {"data": "titanic", "algorithm": "id3"},
        {"data": "ten-steps", "max_depth": "2"},
        {"data": "ten-steps", "max_leaf_nodes": "4"},
    ],
)
def test_a_clicker_alone_builds_the_algorithms_tree_and_takes_it_back(params):
    builder = Builder(build_ask="yes", split="all", **params)
    while "next" in builder.frame.keys:
        builder.send(builder.frame.keys["next"])
    built, grown = builder.build_state.building.tree, builder.build_state.study.learned.grown
    assert branches(built) == branches(grown)
    while "back" in builder.frame.keys:
        builder.send(builder.frame.keys["back"])
    assert builder.moves == ()


def test_the_rows_to_vote_on_are_sorted_into_the_branches_being_tried():
    """Mitchell's days 1, 2, 8, 9 and 11 are Sunny, and days 3, 7, 12 and 13 Overcast."""
    data = Builder(data="playtennis", build_ask="yes").send("try 0").frame.data
    assert re.findall('data-rows="(.*?)"', data.html) == ["0 1 7 8 10", "2 6 11 12", "3 4 5 9 13"]


def test_the_same_choices_make_the_same_link_in_every_language():
    def link_in(code):
        # Income has the categories low and high, which a place also uses for a threshold's sides.
        builder = Builder(data="buys-computer", algorithm="cart", lang=code)
        builder.send("try 1", "group 2 1", "split", "try 0", "split", "finish_all")
        return builder.values, builder.n_leaves, builder.moves[0].attribute

    english, korean = link_in("en"), link_in("ko")
    assert korean[:2] == english[:2]
    assert (english[2], korean[2]) == ("income", "소득")
