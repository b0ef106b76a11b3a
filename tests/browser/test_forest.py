from playwright.sync_api import expect

from driving import PROJECTOR


def test_a_sample_is_drawn_and_its_tree_opens_with_a_way_back(visit):
    visitor = visit("/forest?data=playtennis&forest_n_estimators=3")
    expect(visitor.caption).to_contain_text("of 3 trees")
    controls = visitor.page.locator(".player .controls").bounding_box()
    assert controls["y"] + controls["height"] <= PROJECTOR["height"]

    visitor.click("Next")
    expect(visitor.caption).to_contain_text("pick 1 of 14")
    visitor.press("ArrowRight", 14)
    expect(visitor.panel).to_contain_text("64.6%")
    visitor.click("Last")
    visitor.settle()

    visitor.page.locator(".js-plotly-plot").scroll_into_view_if_needed()
    visitor.click("Watch this tree grow")
    # The old player stays on the page until the run that draws the new one has ended.
    expect(visitor.caption).to_contain_text(["start at the root"])
    visitor.settle()
    expect(visitor.caption).to_be_in_viewport()
    assert visitor.page.locator(".player").count() == 1
    assert "forest_tree=3" in visitor.page.url

    visitor.page.get_by_role("button", name="Back to the ensemble").click()
    expect(visitor.caption).to_contain_text(["averages the class probabilities of 3 trees"])
    visitor.settle()
    assert visitor.page.locator(".player").count() == 1
    assert "forest_tree=" not in visitor.page.url


def test_a_row_picked_in_the_plot_lights_its_path(visit):
    visitor = visit("/adaboost?ada_step=2")
    for row, nodes in ((0, ["0", "1"]), (9, ["0", "2"])):
        visitor.page.locator(f'.marks [data-row="{row}"]').click()
        lit = visitor.page.locator("[data-node].on-path")
        assert sorted(lit.evaluate_all("nodes => nodes.map((node) => node.dataset.node)")) == nodes


def test_a_work_file_reopens_the_forest_which_then_predicts(visit):
    first = visit("/forest?data=playtennis&forest_n_estimators=3&forest_step=3")
    first.page.locator(".share summary").click()
    first.page.get_by_role("button", name="Export").click()
    assert b"treetutor-model" in first.download("Saved model")
    first.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    first.page.locator(".share summary").click()
    first.click("Save my work as a file")
    work = first.download("Work file")

    second = visit("/")
    second.upload("work.json", work)
    expect(second.caption).to_contain_text("pick 2 of 14")
    second.go_to("Predict")
    second.settle()
    second.choose("Model", "Forest")
    expect(second.caption).to_contain_text("goes through 3 trees")
