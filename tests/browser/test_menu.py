"""Moving between pages by the menu, in a real browser."""

from playwright.sync_api import expect


def test_the_tree_that_was_stepped_on_prune_is_grows_and_back_returns_to_it(visit):
    visitor = visit("/prune?data=breast-cancer&algorithm=cart")
    visitor.click("Last")
    visitor.settle()
    visitor.go_to("Grow")
    expect(visitor.caption).to_contain_text("285 rows start at the root")
    visitor.click("Last")
    expect(visitor.caption).to_contain_text("from 12 leaves to 6 leaves")
    visitor.settle()
    visitor.page.go_back()
    expect(visitor.caption).to_contain_text("from 12 leaves to 6")


def test_prune_keeps_grows_tree_and_so_does_its_address(visit):
    visitor = visit("/?data=iris&algorithm=cart")
    visitor.go_to("Prune")
    expect(visitor.caption).to_contain_text("was fitted to every row")
    visitor.settle()
    expect(visit(visitor.page.url).caption).to_have_text(visitor.caption.inner_text())
    visitor.click("Reduced-error pruning, with a test split")
    expect(visitor.caption).to_contain_text("validation rows")


def test_one_step_of_adaboost_is_enough_for_predict_to_use_it(visit):
    visitor = visit("/")
    visitor.go_to("AdaBoost")
    expect(visitor.caption).to_contain_text("each of the 10 training rows")
    visitor.click("Next")
    visitor.settle()
    visitor.go_to("Predict")
    expect(visitor.page.get_by_text("AdaBoost: 3 trees, learned from 10 training rows.")).to_be_visible()


def test_a_click_before_the_widgets_are_drawn_changes_no_setting(visit):
    visitor, held = visit("/lessons"), []
    page, link = visitor.page, "/?data=iris&algorithm=cart&max_depth=3"
    # As on a slow line: the algorithm's buttons arrive after a second run of the page.
    page.route("**/ButtonGroup*.js", lambda request: held.append(request))
    page.goto(link)
    page.get_by_text("Stopping: depth ≤").click()
    visitor.settle()
    assert held
    held[0].continue_()
    expect(page.get_by_role("radio", name="CART")).to_be_checked()
    page.get_by_text("Pruning: none").click()
    visitor.settle()
    assert page.url.endswith(link)
