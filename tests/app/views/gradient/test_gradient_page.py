import json

from app_running import run_page, words_on
from treetutor_app.state import ensembles


def test_moving_between_rounds_never_refits(monkeypatch):
    fits, fit = [], ensembles.fit_ensemble
    monkeypatch.setattr(
        ensembles, "fit_ensemble", lambda *given, **more: fits.append(1) or fit(*given, **more)
    )
    for step in (1, 9, "last"):
        run_page("gradient-boosting", boost_learning_rate=0.123, boost_step=step)
    assert len(fits) == 1


def test_a_lone_stump_gives_its_attribute_all_the_importance():
    link = {"boost_n_estimators": 1, "boost_max_depth": 1, "ensemble_test": 0, "boost_tab": "importance"}
    (bars,) = run_page("gradient-boosting", data="diabetes", **link).get("plotly_chart")
    plot = json.loads(bars.proto.spec)
    # The best first cut of this table, as scikit-learn finds it too.
    assert plot["layout"]["yaxis"]["ticktext"][0] == "s5"
    assert plot["data"][1]["text"][:2] == [" 100.0%", " 0.0%"]


def test_the_rows_beneath_the_player_are_those_of_the_class_being_played():
    for step, name in ((2, "setosa"), (9, "versicolor"), (10, "virginica")):
        app = run_page(
            "gradient-boosting", data="iris", boost_n_estimators=2, boost_step=step, boost_tab="rows"
        )
        assert f"Round 1, tree for {name}" in words_on(app)
        rows = app.dataframe[0].value
        is_positive = rows.iloc[:, 3].str.startswith("+")
        assert is_positive.tolist() == (rows.iloc[:, 0] == name).tolist()


def test_the_slope_is_drawn_at_the_chosen_row():
    app = run_page("gradient-boosting", data="rent", boost_tab="slope", boost_slope_row=2)
    _, tangent, *_ = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    # The second flat costs 1,200, and the first prediction is the mean, 1,418.
    assert tangent["name"] == "Slope +218"
