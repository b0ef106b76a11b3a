"""Pruning in a real browser."""

from playwright.sync_api import expect

ZHOU = "/prune?data=watermelon-holdout&convention=zhou&tie_order=脐部"


def test_edits_by_hand_move_the_scores_and_reach_the_grow_page(visit):
    visitor = visit(ZHOU)
    page, scores = visitor.page, visitor.page.locator(".player .status")
    expect(scores).to_contain_text("42.9% accuracy on 7 validation rows")
    visitor.click("Prune by hand")
    expect(visitor.caption).to_contain_text("from 42.9% to 71.4%")
    expect(scores).to_be_in_viewport(ratio=1)

    visitor.node(0).click()
    expect(scores).to_contain_text("42.9% accuracy on 7 validation rows")
    expect(visitor.node(1)).to_have_attribute("data-look", "ghost")
    visitor.click("Undo")
    expect(scores).to_contain_text("7 leaves")
    page.get_by_role("button", name="Restore the split on “色泽” (脐部 = 凹陷)").first.press("Enter")
    expect(scores).to_contain_text("57.1% accuracy on 7 validation rows")

    visitor.go_to("Grow")
    expect(visitor.caption).to_contain_text("start at the root")
    visitor.click("Last")
    expect(visitor.caption).to_contain_text("from 11 leaves to 9 leaves")


def test_a_click_on_the_alpha_path_takes_that_tree(visit):
    visitor = visit("/prune?prune_tab=alpha")
    point = visitor.page.locator(".scatterlayer .trace").first.locator(".point").nth(1)
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    expect(visitor.page.locator(".hoverlayer")).to_contain_text("Leaves: 2")
    point.click(force=True)
    expect(visitor.caption).to_contain_text("Pruning reduces")
    expect(visitor.page.locator(".player .status")).to_contain_text("2 leaves")
