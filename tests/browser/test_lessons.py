from playwright.sync_api import expect

from driving import PROJECTOR

OWN_TABLE = b"Colour,Ripe\nred,yes\nred,yes\ngreen,no\ngreen,no\n"


def test_a_lesson_is_followed_and_left_with_the_visitors_table_kept(visit):
    visitor = visit("/")
    page, heading = visitor.page, visitor.page.get_by_role("heading", level=1)

    def follow(name):
        page.get_by_test_id("stMain").get_by_role("link", name=name).first.click()
        visitor.settle()

    def go(move):
        move()
        visitor.settle()

    expect(page.get_by_role("link", name="Take the lessons")).to_be_in_viewport()
    visitor.upload("fruit.csv", OWN_TABLE)
    follow("Take the lessons")
    follow("ID3: ask what gains most")
    follow("among the Sunny days")
    expect(visitor.caption).to_contain_text("Humidity wins under Outlook = Sunny")
    buttons = page.get_by_role("button", name="Next", exact=True).bounding_box()
    assert buttons["y"] + buttons["height"] < PROJECTOR["height"]

    # One press of Back returns to the very place in the lesson, and so does the strip.
    sunny = page.get_by_role("link", name="among the Sunny days")
    go(page.go_back)
    expect(sunny).to_be_in_viewport()
    go(page.go_forward)
    follow("Lesson 3")
    expect(sunny).to_be_in_viewport()
    follow("Next: C4.5")
    expect(heading).to_have_text("C4.5: trees for real tables")
    expect(heading).to_be_in_viewport()

    follow("try every cut")
    follow("Your work")
    expect(visitor.caption).to_contain_text("4 rows start at the root")
    go(page.go_back)
    go(page.reload)
    expect(visitor.caption).to_contain_text("Temperature ≤ 54 wins")
    expect(page.get_by_role("link", name="Lesson 4")).to_be_visible()


def test_back_undoes_a_move_by_the_menu_in_one_press(visit):
    visitor = visit("/")
    visitor.choose("Data", "Temperature")
    visitor.go_to("Predict")
    expect(visitor.caption).to_contain_text("asks for its Temperature")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.caption).to_contain_text("6 rows start at the root")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.caption).to_contain_text("14 rows start at the root")
