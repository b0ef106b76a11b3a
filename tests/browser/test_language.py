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


def test_streamlits_own_words_are_covered_by_translations(visit):
    page = visit("/practice?practice_tab=worksheets&lang=zh").page

    def shown(element):
        assert element.evaluate("one => getComputedStyle(one).fontSize") == "0px"
        return element.evaluate("one => getComputedStyle(one, '::after').content").strip('"')

    assert shown(page.get_by_text("Upload", exact=True).last) == "上传"
    assert shown(page.get_by_text("200MB per file").last) == "最大 200 MB"
    page.get_by_role("spinbutton", name="种子").last.fill("7")
    assert shown(page.get_by_text("Press Enter")) == "按 Enter 应用"
    topics = page.get_by_test_id("stMultiSelect").get_by_role("combobox").last
    topics.click()
    assert shown(page.get_by_text("Select all")) == "全选"
    topics.fill("zzzq")
    assert shown(page.get_by_text("No results")) == "无结果"
