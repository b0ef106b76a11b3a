from pathlib import Path

import pytest
from playwright.sync_api import expect

HOMEWORK = "날씨,온도,운동\n맑음,1,예\n맑음,2,예\n비,3,아니오\n비,4,아니오\n비,9,예\n".encode("cp949")
SMALLEST_TEXT = Path(__file__).with_name("smallest_text.js").read_text()


@pytest.mark.parametrize(
    "link",
    [
        "/limits?limits_tab=relations",
        "/predict?data=iris&algorithm=c50&rules=yes&row=150",
        "/predict?data=iris&model=adaboost&ada_n_estimators=2",
    ],
)
def test_every_step_is_readable_on_a_phone_and_changes_the_picture(visit, link):
    visitor = visit(link, viewport={"width": 390, "height": 844}, has_touch=True)
    page, pictures = visitor.page, []
    for step in range(4):
        if step:
            visitor.click("Next")
        assert page.locator(".player").evaluate(SMALLEST_TEXT)[0] > 11.99
        pane = page.locator(".panes > :is(.data, .middle):visible")
        assert pane.evaluate("pane => pane.scrollWidth <= pane.clientWidth")
        pictures.append(pane.inner_html())
    assert len(set(pictures)) == len(pictures)


def test_a_linked_tab_is_in_sight_on_a_phone(visit):
    visitor = visit("/limits?limits_tab=formula", viewport={"width": 390, "height": 844})
    expect(visitor.page.get_by_role("tab", name="Logical formula")).to_be_in_viewport(ratio=1)


def test_an_upload_outlives_a_reload_and_is_read_and_touched_on_a_phone(visit):
    visitor = visit("/adaboost?ada_step=2", viewport={"width": 1000, "height": 844}, has_touch=True)
    page = visitor.page
    visitor.upload("숙제.csv", HOMEWORK)
    address, said = page.url, visitor.caption.inner_text()
    page.reload()
    expect(visitor.caption).to_have_text(said)
    assert page.evaluate("sessionStorage.length") == 0

    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(".player.narrow")).to_be_visible()
    visitor.settle()
    assert page.locator(".player").evaluate(SMALLEST_TEXT)[0] > 11.99

    visitor.open("/forest?data=wine&forest_step=last&forest_tab=error")
    page.locator(".nsewdrag").scroll_into_view_if_needed()
    page.locator(".nsewdrag").tap(force=True)
    expect(page.locator(".hoverlayer")).to_contain_text("44 test rows")

    other_tab = visitor.context.new_page()
    other_tab.goto(address)
    expect(other_tab.get_by_text("This link needs an uploaded table")).to_be_visible()


def test_a_large_upload_with_long_names_leaves_caption_picture_and_next_in_view(visit):
    faculties = [
        "Engineering and Applied Sciences",
        "Humanities and Social Sciences",
        "Business Administration",
    ]
    faculties += ["Fine Arts and Architecture", "Law"]
    rows = "".join(
        f"{faculties[row % 5]},{row % 37},{'left' if row % 5 < 3 else 'stayed'}\n" for row in range(5000)
    )
    visitor = visit(has_touch=True)
    visitor.upload("students.csv", f"Faculty in which the student is enrolled,Age,Outcome\n{rows}".encode())
    page = visitor.page
    expect(page.get_by_text("A large table starts with")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 844})
    visitor.open(page.url)
    expect(page.get_by_text("Column to predict:")).to_be_in_viewport()
    expect(page.get_by_text("A large table starts with")).to_be_in_viewport()
    next_button = page.get_by_role("button", name="Next", exact=True)
    for _ in range(7):
        expect(next_button).to_be_in_viewport(ratio=1)
        picture = page.locator(".panes > :is(.data, .middle):visible").bounding_box()
        assert picture["y"] + picture["height"] <= next_button.bounding_box()["y"]
        assert visitor.caption.evaluate("caption => caption.scrollHeight - caption.clientHeight") < 5
        next_button.click()
