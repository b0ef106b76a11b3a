"""Trees of any size, in a real browser: words can be read, and the present node is seen with its family."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from treetutor.data.encoded import encode
from treetutor.drawing.svg import tree_svg
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin

PHONE = {"width": 390, "height": 844}
FAULTS = Path(__file__).with_name("tree_faults.js").read_text()


def faults_at(visitor, step):
    visitor.page.get_by_role("slider", name="Step").fill(str(step))
    visitor.page.wait_for_selector(f'.player[data-at="{step}"]:not(.waiting)')
    # A phone has room for one pane, and some steps open on the rows.
    if visitor.page.locator(".player.narrow").count():
        visitor.page.locator('.player button[data-pane="tree"]').click()
        expect(visitor.page.locator(".player .tree .card").filter(visible=True).first).to_be_visible()
    return visitor.page.locator(".player .tree").evaluate(FAULTS)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("/?data=german-credit&algorithm=cart", {}),
        ("/?data=titanic", {"viewport": PHONE}),
        ("/prune?data=german-credit&algorithm=c45", {}),
    ],
)
def test_words_are_readable_and_the_present_family_is_in_view(visit, path, options):
    visitor = visit(path, reduced_motion="reduce", **options)
    last = int(visitor.page.get_by_role("slider", name="Step").get_attribute("max"))
    for step in (0, *range(last // 2, last // 2 + 6), last):
        assert faults_at(visitor, step) == [], step


def test_a_large_tree_is_explored_by_its_folds_its_overview_and_zooming(visit):
    visitor = visit("/?data=german-credit&algorithm=cart&step=last", reduced_motion="reduce")
    tree = visitor.page.locator(".player .tree")

    def drawn():
        assert tree.evaluate(FAULTS) == []
        return set(tree.locator("[data-detail]").evaluate_all("all => all.map(one => one.dataset.node)"))

    at_first = drawn()
    tree.locator(".folded[data-detail] > .fold").last.click()
    assert drawn() - at_first
    tree.locator(".overview").click(position={"x": 45, "y": 44})
    assert "0" not in drawn()
    visitor.click("Fit")
    assert drawn() == at_first
    visitor.click("Zoom in")
    assert "0" in drawn() < at_first


def test_trees_that_are_compared_fit_their_frames(visit):
    visitor = visit("/compare?data=german-credit")
    trees = visitor.page.locator(".still .tree")
    trees.first.wait_for()
    assert [tree.evaluate(FAULTS) for tree in trees.all()] == [[]] * trees.count()


@pytest.mark.parametrize("font", ["monospace", "serif", "DejaVu Sans"])
def test_an_exported_picture_keeps_its_words_in_their_boxes_in_any_font(browser, font):
    table = load_builtin("german-credit")
    tree = grow(encode(table.X, table.y), Settings("cart", max_depth=3))
    with browser.new_page() as page:
        page.set_content(f"<style>text {{ font-family: {font} }}</style>{tree_svg(tree)}")
        page.evaluate("document.querySelector('.nodes').nextSibling.remove()")  # the legend
        assert page.locator("svg").evaluate(FAULTS) == []
