"""Trees of any size, in a real browser: words can be read, and the present node is seen with its family."""

import pytest

from treetutor.data.encoded import encode
from treetutor.drawing.svg import tree_svg
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor_app.state.catalogue import load_builtin

PHONE = {"width": 390, "height": 844}
# Judges only what is on screen: a node's parent is the card at which its edge starts.
FAULTS = """(svg) => {
  const faults = [];
  const seen = (selector, within = svg) => [...within.querySelectorAll(selector)].filter((one) => one.getBoundingClientRect().width);
  const holds = (outer, inner) => {
    const [a, b] = [outer, inner].map((one) => one.getBoundingClientRect());
    return a.left <= b.left + 1 && a.right >= b.right - 1 && a.top <= b.top + 2 && a.bottom >= b.bottom - 2;
  };
  for (const text of seen("text")) {
    if (parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < 11.99) faults.push(`small: ${text.textContent}`);
    const frame = text.closest("[data-node], [data-trial]").querySelector(text.matches(".label") ? ".pill" : ".card");
    if (!holds(frame, text)) faults.push(`outside its box: ${text.textContent}`);
  }
  const boxes = seen(".card, .pill");
  for (const box of boxes) if (!holds(svg, box)) faults.push(`clipped: ${box.parentNode.textContent}`);
  boxes.map((one) => one.getBoundingClientRect()).forEach((a, index, all) => {
    if (all.slice(0, index).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)) faults.push("overlap");
  });
  const focus = svg.querySelector(".focus");
  if (focus && !seen("text", focus).length) faults.push("the present node is not in view");
  if (focus?.matches(".folded:not([data-more])")) faults.push("a child is not in view");
  if (focus && svg.querySelector(`[data-edge="${focus.dataset.node}"].from-above`)) faults.push("the parent is not in view");
  return boxes.length ? faults : ["nothing is drawn"];
}"""


def faults_at(visitor, step):
    visitor.page.get_by_role("slider", name="Step").fill(str(step))
    visitor.page.wait_for_selector(f'.player[data-at="{step}"]:not(.waiting)')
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
