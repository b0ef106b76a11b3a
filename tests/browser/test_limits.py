import re

from playwright.sync_api import expect

from driving import PROJECTOR


def test_a_truth_table_is_edited_and_foil_is_stepped_through(visit):
    visitor = visit("/limits?limits_function=and&limits_inputs=2")
    page = visitor.page
    expect(page.locator(".lead")).to_contain_text("4 rows, but the tree has only 3 leaves")
    expect(page.locator("[data-testid=stDataFrame] td").first).to_be_attached()
    grid = page.get_by_test_id("stDataFrame").bounding_box()
    for row, outputs in ((0, "1001"), (3, "1000"), (0, "0000")):
        page.mouse.click(grid["x"] + 0.76 * grid["width"], grid["y"] + 35 * row + 53, delay=50)
        expect(page).to_have_url(re.compile(f"limits_truth={outputs}"))
        visitor.settle()
    expect(page.locator(".lead")).to_contain_text("All 4 rows have the same output")
    visitor.choose("Function", "Parity")
    expect(page.locator(".lead")).to_contain_text("one leaf for each of the 4 rows")

    visitor.click("Relations and FOIL", "tab")
    visitor.settle()
    controls = page.locator(".player .controls").bounding_box()
    assert controls["y"] + controls["height"] <= PROJECTOR["height"]
    visitor.click("Next")
    expect(visitor.caption).to_contain_text("parent(X,Z) has the highest gain, 7.776")
    page.locator(".beneath").get_by_text("X ≠ Y", exact=True).click()
    expect(visitor.panel.get_by_text("Gain of X ≠ Y")).to_be_visible()
    expect(visitor.panel.get_by_text("Gain of parent(X,Z)")).to_be_hidden()
    visitor.click("Last")
    expect(visitor.caption).to_contain_text("finds 8 of the 8 true pairs")
    visitor.settle()
    assert "limits_tab=relations" in page.url
