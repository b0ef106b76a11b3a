"""A lecture: built by clicking or pasted, and given with a clicker alone."""

from urllib.parse import urljoin

from playwright.sync_api import expect

LECTURE = """Vote /build?data=playtennis&build_ask=yes +1
ID3 /grow?data=playtennis&step=3 +1
Curves /prune?prune_tab=error#tabs +0"""


def test_a_clicker_runs_a_lecture_forwards_and_back(visit):
    visitor = visit("/lecture")
    page, caption = visitor.page, visitor.caption

    def press(key, then_shows, where=caption):
        visitor.press(key)
        expect(where).to_contain_text(then_shows, use_inner_text=True)

    page.get_by_text("Copy or paste the lecture as text").click()
    page.get_by_label("Your links, one per line").fill(LECTURE)
    press("Control+Enter", "3 steps", page.locator(".st-key-outline .panel"))
    press("F5", "has 14 rows")
    expect(page.locator(".data tr[data-row]")).to_have_count(14)
    expect(page.locator(".data tr[data-row]").last).to_be_in_viewport(ratio=1)
    press("PageDown", "trying Outlook")
    press("PageDown", "trying Temperature")
    press("b", "Temperature was chosen by hand")
    press("PageDown", "Splitting on Humidity")
    for attribute in ("Wind", "Temperature"):
        press("PageDown", f"Gain of {attribute}", visitor.panel)
    press("PageDown", "Outlook is the best")
    press("PageDown", "The full tree has 9 leaves")
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    press("PageUp", "Outlook is the best")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    assert page.evaluate("document.fullscreenElement !== null")
    # The blank key, as it arrives under a Korean layout.
    page.locator("body").dispatch_event("keydown", {"key": "ㅠ", "code": "KeyB"})
    expect(page.locator("html[data-blank]")).to_have_count(1)


def test_a_lecture_is_built_by_clicking_and_outlasts_a_reload(visit):
    visitor = visit("/grow?data=playtennis&step=2")
    page = visitor.page
    for count in ("1 step", "2 steps"):
        page.get_by_role("button", name="Next", exact=True).click()
        page.locator(".share summary").click()
        page.get_by_text("Add this step to my lecture").click()
        expect(page.get_by_text(f"Your lecture now has {count}.")).to_be_visible()
    page.goto(urljoin(page.url, "/lecture"))
    titles = page.locator('[data-order^="choose"]')
    expect(titles).to_have_text(["1. Grow, step 3", "2. Grow, step 4"])
    expect(visitor.caption).to_contain_text("Splitting on Humidity")
    page.get_by_label("Move up").last.click()
    expect(titles).to_have_text(["1. Grow, step 4", "2. Grow, step 3"])
    expect(visitor.caption).to_contain_text("Outlook is the best")
    page.get_by_label("Title of step 1").fill("The root")
    page.keyboard.press("Enter")
    expect(titles.first).to_have_text("1. The root")
    page.get_by_label("Remove").last.click()
    expect(titles).to_have_count(1)
    page.reload()
    page.get_by_text("Start the lecture").click()
    expect(page.locator(".bar .title")).to_have_text("1 of 1 · The root")
