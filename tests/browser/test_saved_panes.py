"""The panes of a saved player: when they are narrow, as a picture, and without the rest of the app."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

import treetutor

TENNIS = pd.read_csv(Path(__file__).parents[2] / "datasets/playtennis.csv").iloc[:, -5:]
OVERFLOWING = """() => {
    const right = (element) => element.getBoundingClientRect().right;
    const parts = [...document.querySelectorAll(".sides > span, .listing [data-row] td:last-child")];
    return parts.filter((one) => right(one) > right(one.closest(".sides, .listing")) + 1).length;
}"""


@pytest.fixture
def play(browser, tmp_path):
    page = browser.new_page()

    def show(model, X, y):
        treetutor.show(model.fit(X, y)).save(tmp_path / "player.html")
        page.goto((tmp_path / "player.html").as_uri())
        expect(page.locator(".caption")).not_to_be_empty()
        return page

    yield show
    page.close()


def test_narrow_panes_keep_the_branches_and_the_target_in_sight(play):
    page = play(treetutor.ID3Classifier(), TENNIS.iloc[:, :-1], TENNIS.iloc[:, -1])
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    for width in (960, 900, 760):
        page.set_viewport_size({"width": width, "height": 640})
        expect(page.locator(".sides")).to_have_count(4)
        assert page.evaluate(OVERFLOWING) == 0


def test_the_picture_has_the_plots_beside_the_tree(play):
    page = play(treetutor.AdaBoostClassifier(), pd.DataFrame({"x": [1, 2, 3, 4]}), list("abba"))
    page.locator(".share summary").click()
    with page.expect_download() as saved:
        page.get_by_text("as SVG").click()
    assert (
        page.locator(".panes > .data h3").first.inner_text()
        in ElementTree.parse(saved.value.path()).getroot().itertext()
    )


def test_a_caption_names_no_page_of_the_app(play):
    page = play(treetutor.CARTClassifier(ccp_alpha=0.4), pd.DataFrame({"x": range(12)}), list("aaabbaaaabaa"))
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("Pruning changes", timeout=10_000)
    assert "Prune page" not in page.locator(".caption").inner_text()
