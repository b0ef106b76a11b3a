"""Built-in tables are translated on screen, while links and saved files are the same in every language."""

import json

import pytest

from app_running import built, components_on, run_page, step_shown, upload, with_choices, words_on
from treetutor import load_table
from treetutor.data.builtin import DATASETS
from treetutor.data.encoded import encode
from treetutor.growing.by_hand.partial_tree import build
from treetutor.growing.moves import Move, place_of
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.boolean import outputs_of, truth_table
from treetutor.text.language import using_language
from treetutor_app.server import visitors
from treetutor_app.views.data import editing
from treetutor_app.views.ensembles import tabs
from treetutor_app.widgets import grids, saving

MOVES = (
    Move("split", (), "Outlook", groups=(("Sunny", "Rain"), ("Overcast",))),
    Move("split", ("Sunny",), "Humidity"),
    Move("leaf", ("Sunny", "High")),
)
ROWS = {
    "en": "Outlook,Temperature,Humidity,Wind,PlayTennis\nSunny,Hot,High,Weak,No\nRain,Hot,High,Weak,No\n",
    "ko": "날씨,기온,습도,바람,테니스\n맑음,더움,높음,약함,아니요\n비,더움,높음,약함,아니요\n",
}


@pytest.fixture(autouse=True)
def no_language_left_behind():
    """Every AppTest has the same session, and a later test's script may not choose a language."""
    yield
    for visit in visitors.visits.values():
        visit.language = None


@pytest.fixture
def downloads(monkeypatch):
    """By file name, the functions that write what the last page offered."""
    files = {}
    for module in (saving, tabs, grids):
        monkeypatch.setattr(module, "download", lambda _, write, name, *__: files.update({name: write}))
    return files


def written(downloads, code):
    with using_language(code):
        return {
            name: write()
            for name, write in downloads.items()
            if name.endswith((".json", ".py", ".sql", ".csv"))
        }


def link_of(app):
    return app.session_state["link"].values


def widget(app, name):
    return next(one for one in (*app.selectbox, *app.multiselect) if name in (one.key or ""))


def shown(app):
    players = (json.loads(one.proto.json) for one in components_on(app))
    return " ".join(step_shown(next(data for data in players if "frames" in data)))


def test_each_visitor_sees_the_names_in_their_own_language():
    for code, name, other in (("ko", "날씨", "Outlook"), ("ja", "天気", "날씨"), ("en", "Outlook", "天気")):
        text = shown(run_page(data="playtennis", step=4, lang=code))
        assert (name in text, other in text) == (True, False)


def test_an_upload_is_never_translated():
    app = upload(run_page(lang="ko"), "PlayTennis", (DATASETS / "playtennis.csv").read_bytes())
    text = shown(with_choices(app, step="4"))
    assert ("Outlook" in text, "날씨" in text) == (True, False)


@pytest.mark.parametrize(
    ("page", "choices"),
    [
        ("grow", {"data": "playtennis", "target": "Wind", "tie_order": '["Humidity"]', "tab": "export"}),
        ("grow", built(*MOVES) | {"my_tree": "yes", "tab": "export"}),
        (
            "grow",
            {"data": "contact-lenses", "algorithm": "c50", "costs": '[["hard", "none", 5]]', "tab": "export"},
        ),
        (
            "grow",
            {"data": "contact-lenses", "algorithm": "c50", "rules": "yes", "winnow": "yes", "tab": "export"},
        ),
        ("grow", {"data": "iris", "algorithm": "c50", "trials": "3", "tab": "export"}),
        (
            "grow",
            {"data": "watermelon-holdout", "split": "column:split", "tie_order": "脐部", "tab": "export"},
        ),
        ("data", {"data": "buys-computer", "data_tab": "download"}),
        ("forest", {"data": "playtennis", "forest_tab": "export"}),
        ("adaboost", {"data": "watermelon", "ada_tab": "export"}),
        ("gradient-boosting", {"data": "watermelon", "target": "触感", "boost_tab": "export"}),
    ],
)
def test_a_link_gives_the_same_files_in_every_language(page, choices, downloads):
    run_page(page, **choices, lang="en")
    english = written(downloads, "en")
    assert english
    downloads.clear()
    run_page(page, **choices, lang="ko")
    assert written(downloads, "ko") == english


@pytest.mark.parametrize(
    ("page", "choices", "key", "english", "korean"),
    [
        ("data", {}, "loaded.target", "Wind", "Wind"),
        ("data", {"data_tab": "columns", "column": "Outlook"}, "column.order", ["Rain"], ["비"]),
        ("grow", {}, "tie_order", ["Wind"], ["Wind"]),
        ("grow", {"tab": "regions"}, "across", "Wind", "Wind"),
        ("limits", {"limits_tab": "formula"}, "limits_class", "No", "No"),
        ("predict", {}, "value.category.0", "Rain", "비"),
    ],
)
def test_a_choice_makes_the_same_link_in_every_language(page, choices, key, english, korean):
    links = []
    for code, value in (("en", english), ("ko", korean)):
        app = run_page(page, data="playtennis", **choices, lang=code)
        before = dict(link_of(app))
        # AppTest formats the options outside the visitor's session.
        with using_language(code):
            widget(app, key).set_value(value).run()
        assert not app.exception
        assert link_of(app) != before
        links.append(link_of(app))
    assert links[0] == links[1]


def test_edited_cells_make_the_same_link_in_every_language(monkeypatch):
    def typing(text):
        def rows_after(rows, *_, apply=editing.rows_after):
            return apply(rows, {"edited_rows": {0: {"1": text}}, "deleted_rows": [], "added_rows": []}, 6)

        def data_editor(*_, key, on_change, args, **__):
            editing.st.session_state[key] = {}
            on_change(*args)

        return rows_after, data_editor

    links = []
    for code, text in (("en", "Rain"), ("ko", " 비"), ("ko", "Rain")):
        with monkeypatch.context() as patched:
            rows_after, data_editor = typing(text)
            patched.setattr(editing, "rows_after", rows_after)
            patched.setattr(editing.st, "data_editor", data_editor)
            links.append(link_of(run_page("data", data="playtennis", lang=code))["edits"])
    assert len(set(links)) == 1
    (grid,) = run_page("data", data="playtennis", edits=links[0], lang="ja").dataframe
    assert list(grid.value["1"][:2]) == ["雨", "晴れ"]


def test_a_place_in_a_hand_built_tree_has_the_original_names():
    with using_language("ko"):
        table = load_table("playtennis", translate=True)
    moves = tuple(move.renamed(table.translation) for move in MOVES)
    tree = build(encode(table.X, table.y, translation=table.translation), Settings(moves=moves)).tree
    places = {place_of(tree, node) for node in range(tree.n_nodes)}
    assert places == {(), ("Sunny",), ("Overcast",), ("Sunny", "High"), ("Sunny", "Normal")}


def test_rows_to_predict_can_have_the_names_of_any_language(downloads):
    files = []
    for code, rows in (("en", "en"), ("ko", "en"), ("ko", "ko"), ("en", "ko")):
        app = run_page("predict", data="playtennis", predict_tab="file", lang=code)
        upload(app, "new.csv", ROWS[rows], "second")
        files.append(written(downloads, code)["predictions.csv"])
        downloads.clear()
    assert len(set(files)) == 1
    assert b"Rain,Hot,High,Weak,No,Yes" in files[0]


@pytest.mark.parametrize(("headings", "code"), [("en", "ko"), ("ko", "ko"), ("ko", "en")])
def test_rows_to_predict_can_mix_the_labels_of_two_languages(headings, code, downloads):
    mixed = {"en": "맑음,Hot,High,Weak,No\n", "ko": "Sunny,더움,높음,약함,아니요\n"}
    rows = ROWS[headings] + mixed[headings]
    app = upload(run_page("predict", data="playtennis", lang=code), "new.csv", rows, "second")
    assert not app.exception
    assert written(downloads, code)["predictions.csv"].count(b"Sunny,Hot,High,Weak,No,No") == 2


def test_a_model_saved_in_one_language_opens_in_another(downloads):
    run_page(data="playtennis", tab="export", lang="ko")
    app = run_page("predict", data="playtennis", lang="ja")
    upload(app, "model.json", written(downloads, "ko")["tree-json.json"], "model")
    assert any("model.json" in text for text in words_on(app))
    assert shown(app)


@pytest.mark.parametrize("code", ["en", "ko", "zh", "ja"])
def test_true_has_the_first_colour_in_a_truth_table(code):
    with using_language(code):
        assert truth_table(outputs_of("majority", 3)).schema.display_order == (1, 0)


@pytest.mark.parametrize(("page", "choices"), [("grow", {"tab": "regions"}), ("forest", {})])
def test_a_link_names_the_axes_as_the_original_table_does(page, choices):
    app = run_page(page, data="playtennis", across="Wind", lang="ko", **choices)
    assert widget(app, "across").value == "Wind"
    widget(app, "across").set_value("Temperature").run()
    assert link_of(app)["across"] == "Temperature"
