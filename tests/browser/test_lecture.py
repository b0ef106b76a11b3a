"""A pasted lecture, given with a clicker alone."""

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

    page.get_by_label("Your links, one per line").fill(LECTURE)
    press("Control+Enter", "3 links", visitor.panel)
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
