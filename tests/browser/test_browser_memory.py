"""Answers that the browser keeps, with two tabs open on them."""

import copy
import json

from playwright.sync_api import expect

# As release 0.3.0 wrote them: two questions of this exercise, and one of the first lesson.
EXERCISE = "/practice?topic=threshold&practice_seed=2"
PRACTICE = {"9016281f58f4ab2615ff1162fff85ad9f3b5d881539110ff457eba0662dabb9e": "threshold A00 -10"}
LESSONS = {"560ba9db0baf": "1"}


def another_tab(visitor, path):
    tab = copy.copy(visitor)
    tab.page = visitor.context.new_page()
    return tab.open(path)


def kept(tab, name):
    return tab.page.evaluate("name => JSON.parse(localStorage.getItem(name))", f"treetutor.{name}")


def having_kept(visit, name, entries):
    visitor = visit("/lessons" if name == "practice" else "/practice")
    visitor.page.evaluate("pair => localStorage.setItem(...pair)", [f"treetutor.{name}", json.dumps(entries)])
    return visitor


def answer(tab, typed):
    entry = tab.page.get_by_role("textbox", name="Your answer")
    entry.fill(typed)
    entry.press("Enter")
    tab.settle()


def test_practice_answers_are_forgotten_in_every_tab(visit):
    first = having_kept(visit, "practice", PRACTICE).open(EXERCISE)
    expect(first.page.locator(".st-key-practice-card")).to_contain_text("Question 2")
    second = another_tab(first, "/practice?topic=id3&practice_on=table")
    answer(second, "0.94")
    expect(second.page.locator(".tally tbody tr")).to_have_count(2)
    away = another_tab(first, EXERCISE)
    expect(away.page.locator(".tally")).to_be_visible()
    away.go_to("Impurity")
    away.settle()

    first.click("Forget my answers")
    expect(second.page.locator(".tally")).to_have_count(0)
    second.settle()
    assert kept(first, "practice") == {}

    # What is answered afterwards is kept, and a tab that was on another page brings nothing back.
    answer(second, "0.5")
    answer(second, "0.94")
    away.go_to("Practice")
    expect(away.page.locator(".tally tbody td")).to_have_text(["A whole ID3 tree", "0", "1", "0"])
    first.page.reload()
    expect(first.page.locator(".tally tbody td")).to_have_text(["A whole ID3 tree", "0", "1", "0"])
    assert list(kept(first, "practice").values()) == ["id3 W10"]


def test_lesson_answers_are_forgotten_in_every_tab(visit):
    first = having_kept(visit, "lessons", LESSONS).open("/lessons?lesson=trees")
    second = another_tab(first, first.page.url)
    for tab in (first, second):
        expect(tab.page.get_by_text("Not correct.")).to_be_attached()
    second.click("Forget my answers")
    for tab in (first, second):
        expect(tab.page.get_by_text("Not correct.")).to_have_count(0)
        tab.settle()
    assert kept(first, "lessons") == {}
