import pytest

from app_running import built, components_on, run_page, said
from treetutor.data.encoded import encode
from treetutor.growing.moves import Move
from treetutor.growing.settings import Settings
from treetutor.pruning.scores import cross_validate
from treetutor_app.state import ensembles
from treetutor_app.state.catalogue import load_builtin


def press(app, label):
    app = next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app.session_state["link"]


def test_it_opens_on_trees_that_differ():
    assert "first differ at the root. Tree A splits on flavanoids. Tree B splits on proline." in said(
        run_page("compare")
    )


def test_numbers_open_on_a_short_tree_against_a_full_one():
    assert "A has a leaf that predicts 108.805. Tree B splits on s1" in said(
        run_page("compare", data="diabetes")
    )


def test_the_score_is_the_librarys():
    table = load_builtin("german-credit")
    score = cross_validate(encode(table.X, table.y), Settings("cart", max_depth=1), folds=3).score.score
    app = run_page(
        "compare",
        data="german-credit",
        compare_a="cart",
        compare_a_max_depth=1,
        compare_folds=3,
        compare_tab="scores",
    )
    (table,) = (one.proto.json for one in components_on(app))
    assert f"<td>{100 * score:.1f}% " in table
    assert "Naive Bayes" in table
    assert "<td>70.0% " in table.split("Majority class")[1]


@pytest.mark.parametrize(
    ("tab", "text"),
    [("trees", "Choose two single"), ("scores", "cross-validation"), ("regions", "D: AdaBoost")],
)
@pytest.mark.parametrize("data", ["ten-steps", "watermelon-missing"])
def test_ensembles_join_every_tab(data, tab, text):
    set_ups = {"compare_a": "c50", "compare_a_rules": "yes", "compare_b": "bagging", "compare_c": "gradient"}
    few = {"compare_c_boost_n_estimators": 3, "compare_d_ada_n_estimators": 3, "compare_folds": 3}
    app = run_page("compare", data=data, compare_tab=tab, compare_d="adaboost", **set_ups, **few)
    assert text in said(app)
    assert ("A: C5.0 is left out. C5.0 predicts classes" in said(app)) == (data == "ten-steps")


def test_a_set_up_opens_on_its_own_page_without_what_was_set_there():
    app = run_page("compare", data="iris", compare_b_max_depth=2, criterion="error", split="random")
    state = press(app, "Open B on the Grow page")
    assert state.page == "grow"
    assert state.values == {
        "data": "iris",
        "compare_b_max_depth": "2",
        "algorithm": "cart",
        "max_depth": "2",
        "step": "last",
    }


def test_a_set_up_can_be_copied_from_its_own_page():
    app = run_page("compare", data="iris", compare_a_max_depth=1, algorithm="cart", convention="rpart")
    copied = {name: text for name, text in press(app, "Copy from Grow").values.items() if "compare" in name}
    assert copied == {"compare_a": "cart", "compare_a_convention": "rpart"}


def test_rounds_past_the_servers_means_are_cut_and_said(monkeypatch):
    monkeypatch.setattr(ensembles, "_MOST_TREES", 4)
    app = run_page("compare", data="iris", compare_c="forest")
    assert "C: Random forest stops after 4 trees" in said(app)
    assert press(app, "Open C on the Forest page").values["forest_n_estimators"] == "4"


def test_rows_that_a_column_holds_out_stay_out_of_the_folds():
    app = run_page("compare", data="watermelon-holdout", split="column:split", compare_tab="scores")
    assert "The 10 rows are divided" in said(app)
    assert "Test rows" in components_on(app)[0].proto.json


def test_a_column_that_marks_no_rows_is_refused_with_a_way_out():
    app = run_page("compare", data="playtennis", split="column:Wind")
    assert "Each row must be marked" in said(app)
    assert "split" not in press(app, "Train on all rows").values


def test_an_ensemble_opens_on_the_rows_that_it_was_compared_on():
    app = run_page("compare", data="iris", compare_c="forest", compare_c_forest_n_estimators=3)
    opened = press(app, "Open C on the Forest page").values
    assert "3 trees, learned from 150 training rows" in said(run_page("predict", **opened))


def test_a_tree_opens_as_compared_and_not_as_built_by_hand():
    app = run_page("compare", data="iris", my_tree="yes", model="forest")
    assert not {"my_tree", "model"} & set(press(app, "Open B on the Grow page").values)


def test_a_comparison_can_be_saved():
    app = run_page("compare", data="iris", compare_tab="save")
    assert [button.proto.label for button in app.get("download_button")] == ["Work file"]


def test_a_hand_built_tree_is_compared_and_opens_as_it_was():
    app = run_page(
        "compare", compare_a="id3", algorithm="c45", pruning="none", **built(Move("split", (), "Humidity"))
    )
    press(app, "Add my tree")
    assert "at the root. Tree A splits on Outlook. Tree C splits on Humidity." in said(app)
    assert "In Tree C, this node was chosen by hand" in said(app)
    assert "chooses the split" not in said(app)
    opened = press(app, "Open C on the Grow page").values
    assert (opened["my_tree"], opened["algorithm"], opened["pruning"]) == ("yes", "c45", "none")


def test_a_hand_built_tree_is_scored_by_repeating_its_choices():
    link = built(Move("split", (), "Humidity"))
    app = run_page("compare", compare_a="built", compare_tab="scores", compare_folds=14, **link)
    (table,) = (one.proto.json for one in components_on(app))
    # High is 3 Yes and 4 No, and Normal 6 and 1: ten of fourteen.
    assert "<td>71.4%</td><td>2 leaves, depth 1" in table
    assert "Each fold keeps the splits that you chose" in said(app)


def test_a_hand_built_tree_that_is_not_there_or_does_not_fit_says_so():
    assert "C: My tree is left out. You have not built a tree" in said(run_page("compare", compare_c="built"))
    link = built(Move("split", (), "Outlook"))
    assert "CART allows only 2" in said(
        run_page("compare", compare_c="built", compare_c_algorithm="cart", **link)
    )
