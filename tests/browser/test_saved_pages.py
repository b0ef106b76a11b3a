"""Saved players, the example notebook and the saved course, opened from disk with no network."""

from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

import treetutor
from treetutor.player.standalone import page as saved_page
from treetutor_app.cli import main

ROOT = Path(__file__).parents[2]
HOSTILE = '</script><img src=x onerror="document.title=1"><b>&amp;'


@pytest.fixture
def open_file(browser):
    context = browser.new_context(offline=True, viewport={"width": 1366, "height": 768})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on(
        "request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent.url)
    )

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []


def press(player, name):
    player.get_by_role("button", name=name, exact=True).click()


def test_a_saved_player_steps_by_buttons_and_keys(open_file, tmp_path):
    assert main(["show", str(ROOT / "datasets/playtennis.csv"), "--out", str(tmp_path / "tree.html")]) == 0
    page = open_file(tmp_path / "tree.html")
    press(page, "Next")
    expect(page.locator(".caption")).to_contain_text("0.940")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("Outlook")
    expect(page.locator(".data tbody tr[data-row]")).to_have_count(14)
    page.set_viewport_size({"width": 700, "height": 600})
    expect(page.locator(".player")).to_contain_class("medium")
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [700, 600]


@pytest.mark.parametrize("with_rows", [True, False])
def test_users_text_stays_text_and_left_out_steps_are_skipped(with_rows, open_file, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_page, "MAX_STEPS", 4)
    X = pd.DataFrame({HOSTILE: [HOSTILE, "b", "c", "d"]})
    model = treetutor.ID3Classifier().fit(X, [HOSTILE, "no", "no", "no"])
    treetutor.show(model, with_rows=with_rows).save(tmp_path / "tree.html")
    page = open_file(tmp_path / "tree.html")
    expect(page.locator(".legend")).to_contain_text("</script><img")
    for _ in range(3):
        press(page, "Next")
        assert page.locator("img").count() == 0
    expect(page.locator(".caption")).to_contain_text("the tree is finished")


def test_the_example_notebook_runs_and_its_players_step_apart(open_file, tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output["data"] for cell in notebook.cells for output in cell.get("outputs", ())]
    html = "".join(output.get("text/html", "") for output in outputs)
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{html}', encoding="utf-8")
    page = open_file(tmp_path / "notebook.html")
    page.evaluate("window.keys = 0; addEventListener('keydown', () => keys++, true)")
    first, second = (page.frame_locator("iframe").nth(number) for number in range(2))
    press(first, "Next")
    page.keyboard.press("ArrowRight")
    expect(first.locator(".player")).to_have_attribute("data-at", "2")
    expect(second.locator(".player")).to_have_attribute("data-at", "0")
    assert page.evaluate("[keys, location.hash]") == [0, ""]
    assert (tmp_path / "tree.html").exists()


def test_share_offers_the_page_with_its_rows_and_without(visit, open_file, tmp_path):
    visitor = visit("/grow?data=playtennis&step=2")
    visitor.page.locator(".share summary").click()
    visitor.click("Save the player as a web page")
    for button, caption in {"With the rows": "0.940", "Without the rows": "splits on Outlook"}.items():
        (tmp_path / "tree.html").write_bytes(visitor.download(button))
        expect(open_file(tmp_path / "tree.html").locator(".caption")).to_contain_text(caption)


def test_the_saved_course_follows_its_text_and_marks_answers(open_file, tmp_path):
    assert main(["course", "--out", str(tmp_path)]) == 0
    page = open_file(tmp_path / "index.html")
    assert len(list(tmp_path.glob("lesson-*.html"))) == page.locator(".cards img").count() == 13
    page.get_by_text("ID3: choose").click()
    player = page.frame_locator("iframe")
    page.get_by_role("heading", name="Before the split").evaluate("heading => heading.scrollIntoView()")
    page.mouse.wheel(0, -200)
    expect(player.locator(".caption")).to_contain_text("0.940")
    press(player, "Next")
    expect(player.locator(".caption")).to_contain_text("0.152")
    question = page.locator(".question").first
    question.get_by_label("0.5").check()
    expect(question.locator(".why:visible")).to_contain_text("Not correct.")
    question.get_by_label("0", exact=True).check()
    expect(question.locator(".why:visible")).to_contain_text("Correct. Each branch")
