"""A beginner on a phone, in Japanese."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "locale": "ja-JP"}
TO_THE_BOTTOM = "element => element.scrollIntoView({ block: 'end' })"


def test_a_lessons_feedback_comes_into_sight(visit):
    page = visit("/lessons?lesson=id3", **PHONE).page
    question = page.get_by_test_id("stRadio").first
    question.evaluate(TO_THE_BOTTOM)
    question.get_by_text("0.5", exact=True).tap()
    expect(page.get_by_test_id("stAlert")).to_be_in_viewport(ratio=0.95)


def test_an_exercises_feedback_comes_into_sight(visit):
    page = visit("/practice?topic=gain", **PHONE).page
    for typed, feedback in (("１・２", ".problem"), ("０。９６１", ".success")):
        page.get_by_role("textbox").fill(typed)
        check = page.get_by_role("button", name="答え合わせ")
        check.evaluate(TO_THE_BOTTOM)
        check.tap()
        expect(page.locator(f".st-key-practice-card {feedback}")).to_be_in_viewport(ratio=0.95)


def test_a_short_heading_stays_on_one_line(visit):
    heading = visit("/", **PHONE).page.get_by_role("columnheader", name="利得")
    lines = """cell => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }"""
    assert heading.evaluate(lines) == 1
