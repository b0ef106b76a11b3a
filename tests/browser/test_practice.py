"""Practice in a real browser."""

from playwright.sync_api import expect


def test_an_exercise_is_worked_from_the_keyboard(visit):
    visitor = visit("/practice?topic=id3&practice_on=table")
    page, card = visitor.page, visitor.page.locator(".st-key-practice-card")
    entry = page.get_by_role("textbox", name="Your answer")
    entry.fill("0,652")
    entry.press("Enter")
    expect(card).to_contain_text("natural logarithm")
    entry.fill("94%")
    entry.press("Enter")
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    visitor.press("Enter")
    visitor.click("Outlook")
    expect(visitor.node(0)).to_contain_text("Outlook")
    expect(page.locator("[data-node]")).to_have_count(1)
    visitor.click("Next question")
    expect(entry).to_be_focused()
    expect(entry).to_have_value("")

    # A reload keeps the place and the tally, and the sidebar is right even if its widgets are drawn late.
    visitor.settle()
    late = []
    page.route("**/Selectbox*.js", lambda route: late.append(route))
    page.reload()
    expect(card).to_contain_text("Question 3")
    expect(page.locator(".tally tbody td")).to_have_text(["A whole ID3 tree", "1", "1", "0"])
    visitor.settle()
    for route in late:
        route.continue_()
    expect(page.get_by_role("combobox", name="Topic")).to_have_value("A whole ID3 tree")
