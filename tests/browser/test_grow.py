from xml.etree import ElementTree

from playwright.sync_api import expect

from treetutor_app.state.catalogue import builtin_csv

PICNIC = (
    "기온,하늘,소풍\r\n높음,맑음,안 간다\r\n낮음,맑음,간다\r\n높음,비,안 간다\r\n낮음,비,안 간다\r\n"
    "높음,흐림,간다\r\n낮음,흐림,간다\r\n높음,맑음,안 간다\r\n낮음,비,안 간다\r\n"
).encode("cp949")


def test_playtennis_is_stepped_by_keys_and_buttons_and_fits_the_screen(visit):
    visitor = visit("/?tab=gain")
    page = visitor.page
    expect(visitor.caption).to_have_text("14 rows start at the root: 9 Yes and 5 No.")
    history = page.evaluate("history.length")
    visitor.press("ArrowRight", 2)
    visitor.press("PageDown", 2)
    visitor.press("PageUp")
    expect(visitor.caption).to_contain_text("Outlook is the best split at the root. Its gain, 0.247")
    page.locator(".beneath").get_by_role("cell", name="Wind").click()
    expect(visitor.panel.get_by_role("heading", name="Gain of Wind")).to_be_visible()
    expect(visitor.panel.get_by_role("heading", name="Gain of Outlook")).to_be_hidden()

    visitor.press("ArrowRight", 5)
    visitor.settle()
    expect(page.get_by_text("Rows · Node under Outlook = Sunny")).to_be_visible()
    assert page.evaluate("history.length") == history
    controls = page.locator(".controls").bounding_box()
    assert controls["y"] + controls["height"] <= 768

    visitor.click("Last")
    expect(visitor.caption).to_contain_text("5 leaves, depth 2")
    visitor.node(1).hover()
    visitor.node(1).locator(".fold").click()
    expect(page.locator("[data-node]:visible")).to_have_count(6)
    visitor.click("First")
    visitor.click("Play")
    page.get_by_label("Speed").select_option(label="16×")
    expect(visitor.caption).to_contain_text("Humidity")


def test_upload_step_click_a_node_and_reopen_the_link(visit):
    visitor = visit()
    visitor.upload("earlier.csv", b"a,b\n1,x\n2,y\n")
    visitor.upload("소풍.csv", PICNIC)
    expect(visitor.caption).to_have_text("8 rows start at the root: 3 간다 and 5 안 간다.")
    visitor.press("ArrowRight", 4)
    expect(visitor.caption).to_contain_text("하늘 sends the rows down 3 branches")
    visitor.node(1).click()
    moment = "기온 is the best split at this node. Its gain is 0.918 bits. "
    moment += "After it, the entropy is 0 in every branch."
    expect(visitor.caption).to_have_text(moment)
    visitor.settle()

    other = visit(visitor.page.url)
    expect(other.page.get_by_text("This link needs an uploaded table")).to_be_visible()
    assert other.caption.count() == 0
    assert "맑음" not in other.page.content()
    other.upload("renamed.csv", PICNIC)
    expect(other.caption).to_have_text(moment)


def test_an_uploads_notes_and_target_are_in_sight(visit):
    visitor = visit()
    visitor.upload("golf.csv", builtin_csv("playtennis"))
    expect(visitor.page.get_by_test_id("stSidebar").locator(".words", has_text="Day")).to_be_visible()
    visitor.choose("Target", "Wind")
    expect(visitor.caption).to_have_text("14 rows start at the root: 8 Weak and 6 Strong.")


def test_a_file_that_cannot_be_used_leaves_the_table_and_the_step(visit):
    visitor = visit("/?data=iris&algorithm=cart&step=4")
    before = visitor.caption.inner_text()
    visitor.upload("empty.csv", b"a,b\n")
    expect(visitor.page.get_by_role("alert").filter(has_text="empty.csv")).to_be_visible()
    expect(visitor.caption).to_have_text(before)


def test_choices_survive_a_page_change_and_the_back_button_undoes_them(visit):
    visitor = visit("/grow?data=weather-numeric&step=4")
    page = visitor.page
    page.get_by_role("radio", name="C4.5").click()
    expect(visitor.caption).to_contain_text("Its gain ratio, 0.156")
    visitor.settle()
    page.go_back()
    expect(visitor.caption).to_contain_text("Its gain, 0.247")
    page.get_by_role("radio", name="CART").click()
    visitor.settle()
    visitor.press("ArrowRight")
    expect(visitor.caption).to_contain_text("outlook sends the rows down 2 branches")
    visitor.settle()
    for name in ("Data", "Grow"):
        visitor.go_to(name)
        visitor.settle()
        assert "algorithm=cart" in page.url
    expect(visitor.caption).to_contain_text("outlook sends the rows down 2 branches")


def test_users_text_is_shown_and_saved_exactly_as_typed(visit):
    names = ["<b>", "$x$", 'a"b', "C:\\", "=1+1", "[x](y)"]
    cells = ['"{}"'.format(name.replace('"', '""')) for name in names]
    rows = [f"{cell},{number % 2},{cells[number % 3]}" for number, cell in enumerate(cells)] * 2
    visitor = visit("/?tab=regions")
    visitor.upload("<i>.csv", "\n".join(["<u>$y$,**n**,:red[t]", *rows]).encode())
    visitor.click("Last")
    visitor.settle()
    drawn = visitor.page.locator(".scene text").all_text_contents()
    charted = visitor.page.locator(".js-plotly-plot text").all_text_contents()
    visitor.page.locator(".share summary").click()
    saved = [
        element.text
        for element in ElementTree.fromstring(visitor.download("Download the picture as SVG")).iter()
    ]
    for texts in (drawn, charted, saved):
        assert {"<u>$y$", *names} <= set(texts)
    assert "?" not in saved
    visitor.page.locator(".share summary").click()
    assert visitor.download("Download the picture as PNG").startswith(b"\x89PNG")


def test_a_tree_of_thousands_of_nodes_can_be_scrubbed_anywhere(visit):
    visitor = visit("/?data=xor&rows=20000&noise=1&algorithm=cart")
    expect(visitor.page.locator(".remark")).to_contain_text("part of a tree")
    visitor.page.get_by_role("slider", name="Step").fill("9000")
    expect(visitor.page.locator(".player:not(.waiting)")).to_have_attribute("data-at", "9000")
    expect(visitor.page.locator("[data-node].focus")).to_be_in_viewport()
    assert visitor.page.locator("[data-node]").count() < 700


def test_a_link_opens_on_its_chart_and_the_keyboard_keeps_its_place(visit):
    visitor = visit("/?data=german-credit&algorithm=c45&step=4&tab=thresholds#tabs")
    page, candidates = visitor.page, visitor.page.locator(".beneath .candidates")
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=0.99)
    visitor.click("Tree")
    assert candidates.evaluate("list => list.scrollWidth <= list.clientWidth")
    candidates.get_by_role("row", name="duration").press("Space")
    expect(visitor.panel.get_by_role("heading", name="Gain of duration")).to_be_visible()
    visitor.press("PageDown", 2)
    expect(visitor.panel).to_be_focused()
    visitor.click("Present")
    visitor.press("Space")
    expect(page.locator(".player.presenting")).to_have_attribute("data-at", "6")


def test_a_fold_fills_when_opened_and_its_new_title_leaves_the_focus_alone(visit):
    page = visit("/").page
    page.get_by_text("Stopping", exact=True).click()
    depth = page.get_by_role("spinbutton", name="Maximum depth")
    depth.fill("1")
    depth.press("Enter")
    expect(page.get_by_text("Stopping: depth ≤")).to_be_visible()
    expect(depth).to_be_focused()


def test_one_click_gives_the_textbooks_figures_and_the_link_is_copied(visit):
    visitor = visit("/?data=weather-numeric&algorithm=c45&step=9", permissions=["clipboard-read"])
    expect(visitor.caption).to_contain_text("humidity ≤ 75 is the best split")
    visitor.click("Use midpoints")
    expect(visitor.caption).to_contain_text("humidity ≤ 77.5 is the best split")
    visitor.settle()
    visitor.press("ArrowLeft", 5)
    visitor.click("Switch to ID3 with the gain ratio")
    # It makes [6+, 1−] and [3+, 4−], as Mitchell's Humidity does.
    expect(visitor.page.locator(".beneath tr", has_text="humidity ≤ 82.5")).to_contain_text("0.152")
    visitor.settle()
    visitor.page.locator(".share summary").click()
    visitor.click("Copy a link to this step")
    assert "criterion=gain_ratio" in visitor.page.evaluate("navigator.clipboard.readText()")


def test_the_first_screen_has_few_controls_and_share_holds_the_exports(visit):
    visitor = visit("/")
    page = visitor.page
    controls = page.locator("a, button:not([aria-label=Open]), input, select, summary").filter(visible=True)
    assert sum(box["y"] < 768 for one in controls.all() if (box := one.bounding_box())) <= 30
    page.locator(".share summary").click()
    visitor.click("Export the finished model")
    assert b"Outlook" in visitor.download("Python function")
    visitor.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
