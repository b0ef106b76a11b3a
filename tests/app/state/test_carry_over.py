"""Moving between pages by the menu: the table and the model on screen are what the next page uses."""

import random
from itertools import permutations
from types import SimpleNamespace

import pytest

from app_running import built, go_to, press, run_page, said, upload, with_choices
from treetutor.growing.moves import Move
from treetutor_app.views.compare import models
from treetutor_app.views.ensembles import sidebar as ensemble_sidebar
from treetutor_app.widgets.sidebar import choices

STEPS = {
    "data": {"data_tab": "columns"},
    "grow": {"step": "2"},
    "prune": {"prune_step": "2"},
    "predict": {"predict_step": "2"},
    "build": {"build_ask": "yes"},
    "compare": {"compare_tab": "save"},
    "forest": {"forest_step": "2"},
    "adaboost": {"ada_step": "2"},
    "gradient-boosting": {"boost_step": "2"},
}
ENSEMBLES = ("forest", "adaboost", "gradient-boosting")


@pytest.fixture
def screen(monkeypatch):
    """What the latest page drew: its `data`, and its `models` as pairs of settings and trees."""
    shown = SimpleNamespace(data=None, models=[])

    def watch(module, name, note):
        load = getattr(module, name)

        def loading(*arguments):
            note(loaded := load(*arguments))
            return loaded

        monkeypatch.setattr(module, name, loading)

    def add(settings, trees):
        shown.models.append(SimpleNamespace(settings=settings, leaves=[tree.n_leaves for tree in trees]))

    def note_study(study):
        shown.study = study
        add((study.settings, study.pruning), [study.learned.tree])

    def note_entrant(entrant):
        add(tuple(entrant.set_up) if entrant.fitted.learned else entrant.set_up, entrant.fitted.trees)

    watch(choices, "load_data", lambda data: vars(shown).update(data=data, models=[]))
    watch(choices, "load_study", note_study)
    watch(ensemble_sidebar, "load_ensemble", lambda one: add(one.ensemble.settings, one.ensemble.trees))
    watch(models, "load_fit", note_entrant)
    return shown


def address(app):
    return dict(app.session_state["link"].values)


def seen(screen):
    return screen.data.key, list(screen.models)


def leaves(screen):
    return screen.study.learned.grown.n_leaves, screen.study.learned.tree.n_leaves


@pytest.mark.parametrize("link", [{}, {"data": "iris"}], ids=str)
@pytest.mark.parametrize(("first", "second"), list(permutations(STEPS, 2)))
def test_after_one_step_the_next_page_has_the_same_table_and_model(first, second, link, screen):
    app = with_choices(run_page(first, is_unfolded=False, **link), **STEPS[first])
    table, models = before = seen(screen)
    go_to(app, second)
    next_table, next_models = after = seen(screen)
    assert next_table == table
    if second == "compare" or (first == "compare" and second not in ENSEMBLES):
        # Compare learns each set-up from all the rows, so its trees may differ.
        assert models[0].settings in [one.settings for one in next_models]
    elif second == "predict" or {first, second}.isdisjoint(ENSEMBLES):
        assert next_models == models

    run_page(second, is_unfolded=False, **address(app))
    assert seen(screen) == after, "the copied address opens something else"
    if not (first in ("predict", "compare") and second in ENSEMBLES):
        go_to(app, first)
        assert seen(screen) == before, "the way back leads to something else"


@pytest.mark.parametrize("seed", range(4))
def test_wherever_the_menu_leads_a_copied_address_reopens_the_screen(seed, screen):
    draw = random.Random(seed)
    changes = [{"algorithm": "c50"}, {"algorithm": "cart"}, {"max_depth": "2"}, {}]
    changes += [{"data": "sine", "split": "all"}, {"data": "watermelon-holdout"}]
    app = run_page(page := "grow", is_unfolded=False, forest_n_estimators=3, boost_n_estimators=3)
    for _ in range(12):
        go_to(with_choices(app, **draw.choice(changes)), page := draw.choice(sorted(STEPS.keys() - {page})))
        shown = seen(screen)
        run_page(page, is_unfolded=False, **address(app))
        assert seen(screen) == shown


def test_until_then_each_page_opens_on_its_own_example(screen):
    app, tables = run_page(is_unfolded=False), []
    for page in ("prune", "adaboost", "compare", "gradient-boosting", "predict"):
        go_to(app, page)
        tables.append(screen.data.source.slug)
    assert tables == ["exam", "ten-points", "wine", "rent", "playtennis"]
    assert address(app) == {}


def test_what_prune_suggested_reaches_grow(screen):
    app = with_choices(run_page("prune", data="breast-cancer", algorithm="cart"), prune_step="2")
    assert leaves(screen) == (12, 6)
    go_to(go_to(app, "lessons"), "grow")
    assert leaves(screen) == (12, 6)


def test_a_column_of_roles_that_prune_took_up_is_no_attribute_on_the_next_page(screen):
    go_to(run_page("prune", data="watermelon-holdout"), "adaboost")
    assert screen.data.role_column == "split"


def test_prune_shows_the_pruning_that_grow_announced(screen):
    app = run_page("grow", data="german-credit", algorithm="c50")
    announced = leaves(screen)
    go_to(app, "prune")
    assert leaves(screen) == announced
    assert screen.study.learned.table.weights.sum() == 1000


def test_an_unpruned_tree_is_offered_a_method_and_keeps_its_algorithms_own(screen):
    app = go_to(run_page("grow", data="breast-cancer", algorithm="cart"), "prune")
    assert leaves(screen) == (22, 22)
    with_choices(app, algorithm="c45")
    assert screen.study.learned.method == "pessimistic"
    press(with_choices(app, algorithm="cart"), "Reduced-error pruning, with a test split")
    assert leaves(screen) == (12, 6)
    assert "not pruned" not in said(app)


def test_build_offers_to_hold_out_rows(screen):
    app = go_to(run_page("grow", data="iris"), "build")
    assert screen.study.learned.table.weights.sum() == 150
    press(app, "Make a test split")
    assert screen.study.learned.table.weights.sum() == pytest.approx(75, abs=2)


@pytest.mark.parametrize("page", ["prune", "compare", *ENSEMBLES])
def test_a_button_opens_the_pages_example_and_the_next_page_has_it(page, screen):
    labels = [button.label for button in run_page(page).button]
    assert "Open this page’s example" not in labels
    example = seen(screen)
    app = go_to(run_page("grow", data="iris", max_depth=1), page)
    press(app, "Open this page’s example")
    assert seen(screen) == example
    go_to(app, "predict")
    assert screen.data.key == example[0]


def test_the_tree_on_build_goes_on_even_if_the_algorithms_was_shown_before(screen):
    app = run_page("build", **built(Move("split", (), "Wind")))
    for page in ("predict", "compare"):
        go_to(app, page)
        assert screen.models[0].leaves == [2]


def test_a_new_model_replaces_the_last_on_compare_but_never_the_visitors_set_ups(screen):
    def algorithms():
        return [one.settings[0].algorithm for one in screen.models]

    def return_with(algorithm):
        go_to(with_choices(go_to(app, "grow"), algorithm=algorithm), "compare")
        return algorithms()

    app = go_to(run_page(data="iris"), "compare")
    assert algorithms() == ["id3", "cart"]
    assert return_with("c50") == ["c50", "cart"]
    with_choices(app, compare_b_max_depth="2")
    assert return_with("c45") == ["c50", "cart", "c45"]
    assert return_with("c50") == ["c50", "cart"]


def test_compare_says_when_it_learns_from_other_rows_than_the_last_page():
    assert "a model here can differ" in said(go_to(run_page("prune", data="iris"), "compare"))
    assert "a model here can differ" not in said(go_to(run_page("grow", data="iris"), "compare"))


def test_for_numbers_compare_gets_the_cart_that_stands_in_for_c50(screen):
    app = go_to(run_page(data="sine", algorithm="c50", max_depth=2), "compare")
    assert "left out" not in said(app)
    assert screen.models[0].leaves == [4]


def large_table():
    return "x,y\n" + "".join(f"{number % 97},{'pq'[number % 97 > 40]}\n" for number in range(600))


def test_a_large_upload_keeps_its_rivals_on_compare(screen):
    go_to(upload(run_page(), "large.csv", large_table()), "compare")
    first, second, _ = (one.settings for one in screen.models)
    assert (first[0].max_depth, first[1].method, second[0].algorithm) == (7, "cost_complexity", "c50")


def test_leaving_compare_with_an_ensemble_leaves_the_trees_test_split_alone():
    app = go_to(run_page(data="iris", split="random"), "compare")
    app = go_to(with_choices(app, compare_a="forest", compare_b="newton"), "predict")
    assert (address(app)["model"], address(app)["split"]) == ("forest", "random")
