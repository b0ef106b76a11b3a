"""The three panes of Grow, Prune, Predict and the ensemble pages, in a player that has no server."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ensemble_stories import adaboost_story, forest_story, gradient_story
from treetutor.data.encoded import encode
from treetutor.explain.predicting.path import RowPath
from treetutor.growing.grower import grow
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.player import browser_files as files
from treetutor.player.growing.story import GrowthStory
from treetutor.player.predicting.tree_story import PredictionStory
from treetutor.player.pruning.story import PruningStory
from treetutor.player.story import Position
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor_app.state.catalogue import load_builtin

LAPTOP, PHONE = {"width": 1070, "height": 768}, {"width": 374, "height": 760}
SMALLEST_TEXT = Path(__file__).with_name("smallest_text.js").read_text()
# Without its words, so that a step which changes only text is found out.
WORDLESS = ".panes * { color: transparent !important; text-shadow: none !important } text { display: none }"


def growing(table, settings):
    replay = Replay(table, settings, grow(table, settings))
    return GrowthStory("key", replay, replay, one_step_a_node=False, detailed=False)


def pruning(table, settings):
    return PruningStory("key", learn(table, settings, Pruning("reduced_error")))


def predicting(table, settings):
    return PredictionStory("key", table, RowPath(grow(table, settings), table.values[:, -1]), None)


def two_rounds(story_of):
    return lambda table, settings: story_of(table, n_estimators=2, max_depth=settings.max_depth)


@pytest.fixture
def open_player(browser):
    pages, errors = [], []

    def open_at(
        slug, settings, step=0, viewport=LAPTOP, reduced_motion="reduce", story_of=growing, suffix=""
    ):
        read = load_builtin(slug, rows=60, noise=0.4)
        story = story_of(encode(read.X.add_suffix(suffix), read.y), settings)
        data = files.chunk_to_json(story.chunk(Position(0))) | {"length": len(story), "story": slug}
        pages.append(page := browser.new_page(viewport=viewport, reduced_motion=reduced_motion))
        page.on("pageerror", lambda error: errors.append(error))
        page.set_content(
            f"<!doctype html><style>body {{ margin: 0 }} {files.browser_source(*files.PLAYER_STYLES)}</style>"
            f"{files.browser_html('player.html')}<script>{files.browser_source(*files.PLAYER_SCRIPTS)}\n"
            "const player = new Player(document.querySelector('.player'))</script>"
        )
        page.evaluate("([data, step]) => player.load(JSON.parse(data), step)", [json.dumps(data), step])
        return page, len(story)

    yield open_at
    for page in pages:
        page.close()
    assert not errors


@pytest.mark.parametrize(
    ("slug", "settings", "viewport", "story_of"),
    [
        ("playtennis", Settings(), LAPTOP, growing),
        ("iris", Settings("cart", max_depth=2), LAPTOP, growing),
        ("ten-steps", Settings("cart", max_depth=2), PHONE, growing),
        ("watermelon-missing", Settings("c45", max_depth=1), PHONE, growing),
        ("titanic", Settings("c50", max_depth=1), LAPTOP, growing),
        ("exam", Settings("cart", max_depth=3), PHONE, pruning),
        ("titanic", Settings("id3", max_depth=2), LAPTOP, pruning),
        ("playtennis", Settings(), PHONE, predicting),
        ("iris", Settings("cart", max_depth=2), LAPTOP, predicting),
        ("moons", Settings(max_depth=3), LAPTOP, two_rounds(forest_story)),
        ("rent", Settings(), PHONE, two_rounds(forest_story)),
        ("ten-points", Settings(), PHONE, two_rounds(adaboost_story)),
        ("sine", Settings(max_depth=2), LAPTOP, two_rounds(adaboost_story)),
        ("rent", Settings(max_depth=1), PHONE, two_rounds(gradient_story)),
        ("iris", Settings(max_depth=1), LAPTOP, two_rounds(gradient_story)),
    ],
)
def test_every_step_changes_the_picture_and_no_text_is_under_12_px(
    open_player, slug, settings, viewport, story_of
):
    (page, n_steps), before = open_player(slug, settings, viewport=viewport, story_of=story_of), None
    next_button = page.get_by_role("button", name="Next")
    for step in range(n_steps):
        size, text = page.locator(".player").evaluate(SMALLEST_TEXT)
        assert size > 11.99, (step, text)
        boxes = [part.bounding_box() for part in page.locator(".data:visible, .middle:visible").all()]
        clip = boxes[0] | {"width": sum(box["width"] for box in boxes)}
        picture = page.screenshot(clip=clip, style=WORDLESS)
        assert picture != before, step
        assert clip["y"] + clip["height"] < next_button.bounding_box()["y"] < viewport["height"] - 30
        before = picture
        page.evaluate("player.press('next')")


def test_a_cut_is_dragged_and_moved_by_keys(open_player):
    page, _ = open_player("iris", Settings("cart", max_depth=2), step=10)
    slider, children = page.get_by_role("slider", name="Threshold"), page.locator("[data-trial] .counts")
    expect(children).to_have_text(["[0, 49, 5]", "[0, 1, 45]"])
    slider.press("ArrowLeft")
    expect(children).to_have_text(["[0, 48, 4]", "[0, 2, 46]"])
    expect(slider).to_be_focused()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] + 30)
    expect(children).to_have_text(["[0, 7, 0]", "[0, 43, 50]"])
    # 0.5 − 93/100 × 2 × 43/93 × 50/93
    expect(page.locator(".caption")).to_contain_text("≤ 1.05 would lower the Gini impurity by 0.038")
    expect(page.locator(".previewed")).to_contain_text("=0.038")


def test_a_row_lights_its_path_and_a_node_its_rows(open_player):
    page, _ = open_player("playtennis", Settings())
    page.get_by_role("button", name="Last").click()
    page.locator('[data-row="5"]').hover()
    expect(page.locator("[data-node].on-path .test")).to_have_text(["Outlook", "Wind"])
    expect(page.locator("[data-node].on-path")).to_have_count(3)
    page.locator("[data-node]", has_text="Overcast").locator(".card").hover(force=True)
    expect(page.locator("[data-row]:not(.elsewhere) td:first-child")).to_have_text(["3", "7", "12", "13"])


@pytest.mark.parametrize(("reduced_motion", "n_travellers"), [("no-preference", 14), ("reduce", 0)])
def test_rows_travel_unless_motion_is_reduced_and_never_hold_up_a_press(
    open_player, reduced_motion, n_travellers
):
    page, _ = open_player("playtennis", Settings(), step=3, reduced_motion=reduced_motion)
    ends, after_a_press = page.evaluate("""() => {
      const ends = () => player.stage.overlay.getAnimations({ subtree: true })
        .map((trip) => trip.effect.getComputedTiming().endTime);
      return [player.press("next") && ends(), player.press("next") && ends()];
    }""")
    assert len(ends) == n_travellers
    assert all(end < 500 for end in ends)
    assert after_a_press == []


OVERLAPPING_WORDS = """(chart) => {
  const words = [...chart.querySelectorAll(".label, .tick.x, .title")].map((one) => {
    const range = document.createRange();
    range.selectNodeContents(one);
    return [one.textContent, range.getBoundingClientRect()];
  });
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
  return words.filter(([, a], i) => words.slice(0, i).some(([, b]) => meet(a, b))).map(([name]) => name);
}"""


@pytest.mark.parametrize(
    ("slug", "algorithm"),
    [("playtennis", "id3"), ("iris", "cart"), ("watermelon-missing", "c45"), ("weather-numeric", "c45")],
)
def test_a_candidates_chart_is_in_view_and_its_words_do_not_overlap(open_player, slug, algorithm):
    (page, _), n_charts = open_player(slug, Settings(algorithm)), 0
    while page.evaluate("!!player.frame"):
        for row in page.locator(".beneath [data-choice]").all():
            row.click()
            for chart in page.locator(".previewed figure").all():
                assert chart.evaluate(OVERLAPPING_WORDS) == []
                n_charts += 1
            if row.evaluate("row => !row.previousSibling") and not page.locator(".previewed aside").count():
                expect(page.locator(".previewed figure")).to_be_in_viewport(ratio=0.85)
        if not page.evaluate("player.press('next') && player.press('next')"):
            break
    assert n_charts > 5


def test_a_leaf_keeps_no_room_for_children_and_undrawn_nodes_are_not_laid_out(open_player):
    page, _ = open_player("playtennis", Settings(), step=10)
    expect(page.locator(".nodes > [data-node]")).to_have_count(6)
    expect(page.locator('[data-detail="0"]')).to_have_count(0)


def test_the_pruned_tree_is_named_before_its_pruned_parts(open_player):
    page, _ = open_player("exam", Settings("cart"), story_of=pruning, viewport=PHONE)
    page.get_by_role("button", name="Last").click()
    page.get_by_role("button", name="Tree").click()
    expect(page.locator('[data-look="ghost"][data-detail]').first).to_be_visible()
    expect(page.locator('[data-look="leaf"][data-detail]:not([data-detail="0"])')).to_have_count(3)


def test_long_names_are_listed_whole_and_leave_a_surrogates_agreement_in_view(open_player):
    page, _ = open_player("watermelon-missing", Settings("cart"), suffix=" as the grower wrote it down")
    assert page.locator(".offers .name").first.evaluate("name => name.scrollWidth <= name.clientWidth")
    expect(page.locator(".offers .name").first).to_contain_text("wrote it down")
    page.evaluate("player.goTo(4)")
    expect(page.get_by_role("columnheader", name="Agreement")).to_be_in_viewport(ratio=1)
