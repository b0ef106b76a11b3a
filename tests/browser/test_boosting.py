from playwright.sync_api import expect

from driving import PROJECTOR


def fits(element):
    return element.evaluate(
        "one => one.scrollHeight <= one.clientHeight + 1 && one.scrollWidth <= one.clientWidth"
    )


def test_li_hangs_adaboost_is_stepped_and_fits_the_screen(visit):
    visitor = visit("/adaboost")
    for figure in ("0.1", "x ≤ 2.5", "e = 0.3", "α = 0.4236", "1.6667", "3 of the 10"):
        expect(visitor.caption).to_contain_text(figure)
        assert fits(visitor.page.locator(".player .data"))
        visitor.press("ArrowRight")
    visitor.panel.get_by_role("button", name="Calculate its weight α").click()
    visitor.panel.get_by_text("Why this formula?").click()
    expect(visitor.panel.get_by_text("Taking logarithms gives α = 0.6496")).to_be_visible()
    tab = visitor.page.get_by_role("tab", name="Error by round").bounding_box()
    assert tab["y"] + tab["height"] <= PROJECTOR["height"]


def test_a_leaf_is_chosen_and_an_example_undoes_the_settings(visit):
    visitor = visit("/gradient-boosting?data=rent&boost_max_depth=2&boost_learning_rate=0.5&boost_step=4")
    visitor.panel.locator("summary", has_text="+582").click()
    expect(visitor.panel.get_by_role("heading", name="Leaf 3: sqfeet > 925")).to_be_visible()
    expect(visitor.panel.get_by_role("heading", name="Leaf 1")).to_be_hidden()
    visitor.choose("Example", "Li Hang's boosting tree")
    expect(visitor.caption).to_contain_text("Every row starts at F₀ = 0")
    visitor.click("Last")
    expect(visitor.caption).to_contain_text("add up to 0.172")


def test_the_tree_of_the_class_being_played_opens(visit):
    visitor = visit("/gradient-boosting?data=iris&boost_n_estimators=2&boost_step=7")
    visitor.click("Watch this tree grow")
    expect(visitor.page.locator(".player .remark")).to_contain_text("Round 1, tree for versicolor")


def test_newtons_split_step_shows_the_loss_the_candidates_and_the_sums_together(visit):
    page = visit(
        "/gradient-boosting?data=diabetes&boost_method=newton&boost_n_estimators=3&boost_step=4"
    ).page
    for part in (".by-round .chart", ".newton-offers"):
        expect(page.locator(f".player {part}")).to_be_in_viewport(ratio=1)
    expect(page.locator('.player [data-node="1"]').get_by_text("H = 162").filter(visible=True)).to_have_count(
        1
    )
