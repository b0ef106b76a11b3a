"""C5.0 in a real browser."""

import re

from playwright.sync_api import expect


def test_values_are_merged_and_the_budget_is_spent(visit):
    visitor = visit("/?data=german-credit&algorithm=c50")
    visitor.press("ArrowRight", 4)
    expect(visitor.caption).to_contain_text("The 4 values of checking_status are merged")
    expect(visitor.panel.locator(".merges .best")).to_be_in_viewport(ratio=1)

    visitor = visit("/prune?data=german-credit&algorithm=c50&prune_step=last")
    expect(visitor.caption).to_contain_text("C5.0 simplifies the tree")
    visitor.press("ArrowLeft", 3)
    expect(visitor.caption).to_contain_text("C5.0 prunes only if that increase is at most")
    expect(visitor.panel).to_contain_text("Budget: the standard error")


def test_the_example_of_costs_can_be_edited(visit):
    visitor = visit("/?algorithm=c50")
    page = visitor.page
    page.get_by_text("More settings").click()
    page.get_by_role("button", name="Open a cost example").first.click()
    expect(page.get_by_text("This tree was grown for low cost")).to_be_attached()
    visitor.settle()

    page.locator("[data-testid=stSidebar] .dvn-scroller").dblclick(position={"x": 80, "y": 88})
    page.locator("input:focus").fill("3")
    visitor.press("Enter")
    page.wait_for_url(lambda url: "3.0" in url)
    assert "bad" in page.url


def test_the_costs_of_three_classes_are_all_in_view_and_can_be_edited(visit):
    visitor = visit("/?data=iris&algorithm=c50")
    page = visitor.page
    page.get_by_text("More settings").click()
    page.get_by_role("button", name="Edit the costs").click()
    grid = page.get_by_test_id("stPopoverBody").locator(".dvn-scroller")
    visitor.settle()
    assert grid.evaluate("grid => grid.scrollWidth <= grid.clientWidth")
    grid.dblclick(position={"x": 330, "y": 52})
    page.locator("input:focus").fill("3")
    visitor.press("Enter")
    page.wait_for_url(lambda url: "3.0" in url)
    assert re.search("setosa.*virginica", page.url)
    expect(grid).to_be_visible()
