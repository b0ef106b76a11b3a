from playwright.sync_api import expect

NEW_DAYS = b"Outlook,Temperature,Humidity,Wind,Remark\nSunny,Hot,Normal,Weak,=1+1\n"


def test_a_filled_in_row_is_stepped_down_and_its_link_reopens_it(visit):
    visitor = visit("/predict")
    visitor.choose("Outlook", "Rain")
    visitor.click("Next")
    expect(visitor.caption).to_have_text("Outlook is Rain, so the row takes the branch Outlook = Rain.")
    expect(visitor.node(3)).to_have_attribute("data-look", "lit")
    expect(visitor.node(1)).to_have_attribute("data-look", "dim")
    visitor.settle()
    expect(visit(visitor.page.url).caption).to_contain_text("Outlook is Rain")


def test_a_second_file_outlives_the_page_and_a_reload_and_stays_private(visit):
    visitor = visit("/predict")
    expect(visitor.page.get_by_text("Upload rows to predict")).to_be_visible()
    visitor.upload("days.csv", NEW_DAYS, within="[data-testid=stMain]")
    visitor.go_to("Data")
    expect(visitor.page.locator(".still")).to_be_visible()
    visitor.go_to("Predict")
    expect(visitor.page.get_by_text("days.csv: 1 row predicted")).to_be_visible()
    visitor.settle()
    visitor.page.reload()
    lines = visitor.download("Predictions as CSV").decode("utf-8-sig").splitlines()
    assert lines[1] == "Sunny,Hot,Normal,Weak,'=1+1,Yes,1,0"
    assert "days.csv" not in visit(visitor.page.url).page.content()


def test_folded_fields_show_the_rows_values_after_stepping(visit):
    visitor = visit("/predict?data=diabetes&algorithm=cart&max_depth=1&row=3")
    visitor.click("Next")
    visitor.settle()
    visitor.page.get_by_role("button", name="6 more").first.click()
    field = visitor.page.get_by_role("textbox", name="s4")
    expect(field).to_have_value("4")
    field.fill("5")
    field.press("Enter")
    visitor.settle()
    expect(visitor.page.get_by_role("textbox", name="s6")).to_have_value("85")
    assert "s4" in visitor.page.url


def test_the_sidebar_shows_the_same_choices_on_the_next_page(visit):
    visitor = visit("/data?data=iris&algorithm=cart")
    chosen = visitor.page.get_by_test_id("stSidebar").locator("[role=radio][aria-checked=true]").first
    visitor.go_to("Predict")
    expect(visitor.caption).to_contain_text("Row 1")
    visitor.settle()
    expect(chosen).to_have_text("CART")
