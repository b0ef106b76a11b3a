"""Links that a released manual printed, and so that are in people's slides, show what it said they would."""

from urllib.parse import parse_qsl

import pytest

from app_running import run_page

ZHOU = "prune?data=watermelon-holdout&convention=zhou&tie_order=脐部"
FIGURES = {
    "grow?data=weather-numeric&algorithm=c45&step=4": "0.247 0.156",
    "adaboost?data=ten-points&ada_step=last": "0.4236 0.6496 0.7520",
    "adaboost?data=boosting-toy&ada_step=last": "0.9229",
    "gradient-boosting?data=ten-steps&boost_step=last": "0.172",
    "gradient-boosting?data=rent&boost_step=13": "1,195.417",
    ZHOU: "42.9% 57.1% 71.4%",
    f"{ZHOU}&early_stopping=yes": "42.9% 71.4%",
    "prune?prune_tab=calculator": "0.474 0.719 0.509 0.449 0.095",
    "prune?prune_tab=calculator&leaves=0/6,0/9,0/1&parent_errors=1&limit=binomial": "3.273 2.554",
}


def opened(address):
    page, query = address.split("?")
    return run_page(page, **dict(parse_qsl(query)))


@pytest.mark.parametrize("address", FIGURES)
def test_it_shows_the_figures_of_the_book(address):
    app = opened(address)
    sent = " ".join(str(one.proto) for kind in ("html", "bidi_component") for one in app.get(kind))
    assert [figure for figure in FIGURES[address].split() if figure not in sent] == []


def test_the_forest_link_chooses_bagging():
    app = opened("forest?data=playtennis&forest_method=bagging&forest_step=16")
    assert "bagging" in [one.value for one in (*app.selectbox, *app.radio)]
