from playwright.sync_api import expect

from driving import PROJECTOR

OWN_TABLE = b"Colour,Ripe\nred,yes\nred,yes\ngreen,no\ngreen,no\n"


def read_part(visitor, number, caption):
    part = visitor.page.locator(f".st-key-lesson-part-{number}")
    part.evaluate("part => part.scrollIntoView()")
    expect(visitor.caption).to_contain_text(caption)
    return part


def test_the_player_follows_the_text_and_can_still_be_stepped_by_hand(visit):
    visitor = visit("/lessons?lesson=forests")
    page, player = visitor.page, visitor.page.locator(".player")
    expect(visitor.caption).to_contain_text("100 trees")
    read_part(visitor, 2, "The root of tree 2")
    expect(player).to_be_in_viewport(ratio=1)
    visitor.press("ArrowRight")
    expect(visitor.caption).to_contain_text("2 trees")

    # This step was not sent with the page.
    page.locator(".scrubber").fill("160")
    expect(visitor.caption).to_contain_text("The root of tree 51")
    read_part(visitor, 4, "Shuffling")
    read_part(visitor, 1, "The root of tree 1 ")

    page.get_by_role("link", name="Next: AdaBoost").click()
    expect(visitor.caption).to_contain_text("3 rounds")
    read_part(visitor, 3, "α = 0.4236")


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
    follow("ID3: choose the highest gain")
    follow("from the Sunny rows")
    expect(visitor.caption).to_contain_text("Humidity is the best split at this node")
    buttons = page.get_by_role("button", name="Next", exact=True).bounding_box()
    assert buttons["y"] + buttons["height"] < PROJECTOR["height"]

    # One press of Back returns to the very place in the lesson, and so does the strip.
    sunny = page.get_by_role("link", name="from the Sunny rows")
    go(page.go_back)
    expect(sunny).to_be_in_viewport()
    go(page.go_forward)
    follow("Lesson 3")
    expect(sunny).to_be_in_viewport()
    follow("Next: C4.5")
    expect(heading).to_have_text("C4.5: trees for real tables")
    expect(heading).to_be_in_viewport()

    follow("try every threshold")
    follow("Your work")
    expect(visitor.caption).to_contain_text("4 rows start at the root")
    go(page.go_back)
    go(page.reload)
    expect(visitor.caption).to_contain_text("Temperature ≤ 54 is the best")
    expect(page.get_by_role("link", name="Lesson 4")).to_be_visible()


def test_on_a_phone_a_lesson_leads_on_to_its_questions_and_a_reload_keeps_the_answers(visit):
    visitor = visit("/lessons", viewport={"width": 390, "height": 640}, has_touch=True)
    page = visitor.page
    page.get_by_role("link", name="What is a decision tree?").tap()
    expect(page.locator("[data-node]")).to_have_count(8)
    visitor.settle()

    part = read_part(visitor, 3, "takes the branch")
    player = page.locator(".player").bounding_box()
    assert 0 < player["y"] < player["y"] + player["height"] <= part.bounding_box()["y"] < 500
    page.get_by_role("button", name="Next", exact=True).tap()
    expect(visitor.caption).to_contain_text("Humidity is High")

    read_part(visitor, 5, "5 rules")
    page.get_by_role("link", name="read the tree as rules").tap()
    expect(page.get_by_role("tab", name="Rules")).to_have_attribute("aria-selected", "true")
    visitor.settle()
    expect(page.get_by_role("link", name="Questions")).to_be_in_viewport()
    page.get_by_role("link", name="Questions").tap()
    expect(page.get_by_role("heading", name="Questions")).to_be_in_viewport()
    page.get_by_text("The algorithm forgot a column").tap()
    visitor.settle()
    page.reload()
    expect(page.get_by_text("Not correct.")).to_be_attached()


def test_back_undoes_a_move_by_the_menu_in_one_press(visit):
    visitor = visit("/")
    visitor.choose("Data", "Temperature")
    visitor.go_to("Predict")
    expect(visitor.caption).to_contain_text("splits on Temperature")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.caption).to_contain_text("6 rows start at the root")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.caption).to_contain_text("14 rows start at the root")
