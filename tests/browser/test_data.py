from playwright.sync_api import expect

ODD = b'<b>,$x$,[x](y)\n=1+1,"a""b",C:\\\n=1+1,*i*,C:\\\n**z**,"a""b",:red[r]\n**z**,*i*,:red[r]\n'


def type_in_last_column(visitor, row, text):
    """The grid is a canvas, with a hidden table that says where its cursor is."""
    page = visitor.page
    cells = page.locator("canvas tbody tr").nth(row - 1).locator("td")
    expect(cells.first).to_be_attached()
    page.locator("[data-testid=stDataFrame] .dvn-scroller").click(position={"x": 60, "y": 22 + 26 * row})
    expect(cells.first).to_have_attribute("aria-selected", "true")
    visitor.press("End")
    expect(cells.last).to_have_attribute("aria-selected", "true")
    visitor.press("Enter")
    page.locator("#portal textarea").fill(text)
    visitor.press("Enter")
    visitor.settle()


def test_an_edit_changes_the_tree_and_outlives_the_page_the_link_and_the_work_file(visit):
    visitor = visit("/data")
    root = visitor.node(0)
    expect(root).to_contain_text("[9+, 5−]")
    type_in_last_column(visitor, 1, "yes")
    expect(root).to_contain_text("[10+, 4−]")
    type_in_last_column(visitor, 2, "Yes")
    expect(root).to_contain_text("[11+, 3−]")
    visitor.click("Download", "tab")
    work = visitor.download("Work file")
    visitor.go_to("Grow")
    expect(visitor.page.locator('.player [data-node="0"]')).to_contain_text("[11+, 3−]")
    visitor.settle()

    other = visit(visitor.page.url)
    expect(other.node(0)).to_contain_text("[11+, 3−]")
    other.open("/?data=iris").upload("work.json", work)
    other.click("Rows", "tab")
    expect(other.node(0)).to_contain_text("[11+, 3−]")
    other.click("Undo all edits")
    expect(other.node(0)).to_contain_text("[9+, 5−]")


def test_a_bad_edit_gets_a_message_and_keeps_the_earlier_ones(visit):
    visitor = visit("/data?data=rent")
    type_in_last_column(visitor, 1, "7")
    expect(visitor.page.get_by_text("Cells changed: 1.")).to_be_visible()
    type_in_last_column(visitor, 2, "dear")
    expect(visitor.page.get_by_role("alert")).to_contain_text("“dear” is not clearly a number")
    expect(visitor.page.get_by_text("Cells changed: 1.")).to_be_visible()


def test_names_and_values_appear_as_typed_on_both_pages(visit):
    visitor = visit("/data?data_tab=file")
    page = visitor.page
    visitor.upload("`[n](m)`.csv", ODD)
    expect(page.get_by_text("`[n](m)`.csv: 4 rows")).to_be_visible()
    expect(page.get_by_role("combobox", name="Target")).to_have_value("[x](y)")
    expect(page.locator("[data-testid=stCode]")).to_contain_text("<b>,$x$,[x](y)")
    for text in ("<b>", "=1+1", "**z**", "C:\\", ":red[r]"):
        expect(page.locator(".still")).to_contain_text(text)
    expect(page.locator(".js-plotly-plot")).to_contain_text("Rows in each class of “[x](y)”")
    visitor.click("Download", "tab")
    assert "'=1+1" in visitor.download("Table as CSV").decode("utf-8-sig")

    visitor.go_to("Predict")
    expect(page.locator('[class*="st-key-field-"] .words')).to_have_text(["Table row", "<b>", "$x$"])
    expect(page.get_by_role("combobox", name="$x$")).to_have_value('a"b')
    visitor.click("Next")
    expect(visitor.caption).to_have_text("<b> is =1+1, so the row takes the branch <b> = =1+1.")
    visitor.click("Last")
    expect(visitor.caption).to_contain_text("predicts [x](y) = C:\\.")
    expect(visitor.panel).to_contain_text("P(:red[r])")
    assert page.locator('.katex, a[href="y"], a[href="m"]').count() == 0


def test_the_bar_after_an_upload_corrects_the_encoding_and_leaves_the_player_in_sight(visit):
    visitor = visit()
    page = visitor.page
    visitor.upload("날씨.csv", "날씨,바람,운동\n맑음,약함,예\n비,강함,아니오\n비,약함,예\n".encode("cp949"))
    for encoding, target in (("Western", "¿îµ¿"), ("날씨, 바람, 운동", "운동")):
        page.get_by_role("button", name=encoding).click()
        expect(page.get_by_role("combobox", name="Column to predict")).to_have_value(target)
        visitor.settle()
    expect(page.get_by_role("button", name="Next", exact=True)).to_be_in_viewport(ratio=1)
    page.reload()
    visitor.click("Close")
    expect(page.get_by_text("Column to predict:")).to_have_count(0)
