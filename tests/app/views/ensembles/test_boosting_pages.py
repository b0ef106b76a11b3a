import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from app_running import components_on, run_page

MANUAL = (Path(__file__).parents[4] / "docs" / "pages" / "boosting.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"`/([\w-]+)\?(\S+)` \| (.+) \|", MANUAL)


def sent_to_player(app):
    return json.loads(components_on(app)[0].proto.json)


@pytest.mark.parametrize(("page", "query", "shows"), EXAMPLES)
def test_each_link_in_the_manual_shows_its_figures(page, query, shows):
    sent = sent_to_player(run_page(page, **dict(parse_qsl(query))))
    panel = sent["panels"][sent["frames"][str(sent["cue"]["step"])]["panel"]]
    figures = re.findall(r"\d[\d,.]*\d", shows)
    assert len(EXAMPLES) == 4
    assert figures
    assert set(figures) <= set(re.findall(r"<td[^>]*>([^<]+)", panel))


@pytest.mark.parametrize("data", ["ten-points", "penguins", "ten-steps"])
@pytest.mark.parametrize(
    ("page", "prefix", "tabs"),
    [
        ("adaboost", "ada", ["errors", "rows", "alpha", "margins"]),
        ("gradient-boosting", "boost", ["loss", "rows", "learning"]),
    ],
)
def test_every_tab_opens_for_two_classes_many_classes_and_numbers(page, prefix, tabs, data):
    for tab in tabs:
        params = {f"{prefix}_tab": tab, f"{prefix}_n_estimators": 2, f"{prefix}_step": "last"}
        app = run_page(page, data=data, **params)
        assert app.dataframe if tab == "rows" else app.get("plotly_chart")


def test_a_setting_that_does_not_apply_is_absent():
    def labels(page, **params):
        sidebar = run_page(page, **params).sidebar
        return {one.label for one in (*sidebar.number_input, *sidebar.selectbox, *sidebar.toggle)}

    for_classes, for_numbers = labels("adaboost"), labels("adaboost", data="rent", ada_n_estimators=2)
    assert for_classes - for_numbers == {"Multiply α by ½", "Impurity"}
    assert for_numbers - for_classes == {"Loss", "Random seed"}
    with_huber = labels("gradient-boosting", boost_loss="huber") - labels("gradient-boosting")
    assert with_huber == {"Median in a leaf", "Quantile for δ"}


@pytest.mark.parametrize(("page", "prefix"), [("adaboost", "ada"), ("gradient-boosting", "boost")])
def test_a_large_table_is_sampled_and_says_so(page, prefix):
    params = {f"{prefix}_n_estimators": 12, f"{prefix}_max_depth": 6, f"{prefix}_step": 25}
    sent = sent_to_player(run_page(page, data="moons", rows=4000, noise=0.5, **params))
    assert len(json.dumps(sent)) < 1_500_000
    assert all("of the 3000 training rows" in view["html"] for view in sent["views"])
    assert any(
        "<b>x1</b> and <b>x2</b> have more than 255 distinct values" in panel for panel in sent["panels"]
    )
