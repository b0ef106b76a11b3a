from playwright.sync_api import expect


def choose(visitor, attribute):
    visitor.panel.locator("tr[data-command]", has_text=attribute).click()
    expect(visitor.caption).to_contain_text(f"trying {attribute}")


def split(visitor, attribute):
    choose(visitor, attribute)
    visitor.click("Split")
    expect(visitor.caption).to_contain_text("was chosen by hand")


def test_the_playtennis_tree_is_built_by_hand_and_kept(visit):
    visitor = visit("/build")
    page, own_scores = visitor.page, visitor.page.locator(".status tbody tr").first
    visitor.click("Hide the gains")
    expect(visitor.panel).not_to_contain_text("0.247")
    choose(visitor, "Humidity")
    expect(page.locator('[data-node][data-look="preview"]')).to_have_count(2)
    expect(page.locator(".data tbody th .name")).to_have_text(["Humidity = High", "Humidity = Normal"])
    expect(page.locator(".player")).not_to_contain_text("0.152")
    visitor.click("Split")
    expect(visitor.caption).to_contain_text("0.152, is 0.095 less than the 0.247")
    visitor.click("Undo")
    expect(visitor.caption).to_contain_text("has 14 rows")

    split(visitor, "Outlook")
    for branch, attribute in (("Rain", "Wind"), ("Sunny", "Humidity")):
        page.get_by_role("button", name=f"Outlook = {branch}").click()
        expect(visitor.caption).to_contain_text("has 5 rows")
        split(visitor, attribute)
        expect(visitor.caption).to_contain_text("best split too, with a gain of 0.971")
    expect(own_scores).to_have_text("Your tree5100.0%")
    assert page.locator(".controls").evaluate("bar => bar.getBoundingClientRect().bottom") <= 768

    visitor.settle()
    page.reload()
    expect(visitor.panel).to_contain_text("Your tree is complete")
    expect(own_scores).to_have_text("Your tree5100.0%")
    visitor.go_to("Grow")
    expect(page.get_by_text("the tree that you built by hand")).to_be_visible()
    visitor.settle()
    visitor.press("ArrowRight", 3)
    expect(visitor.caption).to_contain_text("Outlook was chosen by hand at the root")
    assert page.locator(".controls").evaluate("bar => bar.getBoundingClientRect().bottom") <= 768
    visitor.settle()
    visitor.click("Show the ID3 tree")
    expect(visitor.caption).to_contain_text("Outlook is the best split at the root")


def test_a_typed_threshold_is_the_one_that_is_committed(visit):
    visitor = visit("/build?data=iris&algorithm=cart&split=all")
    choose(visitor, "petal width")
    field = visitor.panel.get_by_label("Threshold", exact=True)
    field.clear()
    field.press_sequentially("1.2\n")
    expect(visitor.caption).to_contain_text("≤ 1.2.")
    visitor.press("Tab")
    visitor.press("ArrowRight")
    expect(field).to_have_value("1.35")
    field.fill("1,75")
    visitor.click("Split")
    expect(visitor.caption).to_contain_text("≤ 1.75 was chosen by hand")
    expect(visitor.node(1)).to_contain_text("[50, 49, 5]")


def test_on_a_phone_the_attributes_are_in_view_with_the_tree_and_split(visit):
    page = visit("/build", viewport={"width": 390, "height": 844}).page
    wind = page.locator(".panel tr", has_text="Wind")
    split = page.get_by_role("button", name="Split", exact=True)
    for part in (page.locator(".caption"), page.locator(".tree"), wind, split):
        expect(part).to_be_in_viewport(ratio=1)
    assert wind.bounding_box()["y"] + 20 < split.bounding_box()["y"]
