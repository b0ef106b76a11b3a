"""The visitor's language, and the menu that changes it."""

from playwright.sync_api import expect

from treetutor.text.pseudo import accented

TABLE = "Sky,Play\nsun,yes\nsun,yes\nrain,no\nfog,no\n"


def test_the_menu_keeps_the_page_the_upload_and_the_step(visit):
    visitor = visit("/grow")
    visitor.upload("sky.csv", TABLE.encode())
    visitor.open(f"{visitor.page.url}&lang=pseudo")
    page = visitor.page
    expect(page.locator("html")).to_have_attribute("lang", "pseudo")
    visitor.press("ArrowRight", 2)
    visitor.settle()
    # A step reruns only a fragment, which draws the tabs.
    expect(page.get_by_role("tab", name=accented("Rules"), exact=True)).to_be_visible()
    assert "step=3" in page.url
    before = page.url

    with page.expect_navigation():
        page.locator(".language-menu").select_option("en")
    expect(page.get_by_role("tab", name="Rules", exact=True)).to_be_visible()
    visitor.settle()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator(".player .panel")).to_contain_text("Sky")
    assert page.url == before.replace("lang=pseudo", "lang=en")


def test_back_returns_from_a_lessons_link_in_a_chosen_language(visit):
    visitor = visit("/lessons?lesson=id3&lang=en")
    lesson = visitor.page.url
    visitor.page.get_by_test_id("stPageLink-NavLink").filter(has_text="Grow:").first.click()
    expect(visitor.caption).to_be_visible()
    visitor.settle()
    assert "lang=en" in visitor.page.url
    visitor.page.go_back()
    visitor.settle()
    assert visitor.page.url == lesson
