import json

from app_running import run_page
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
