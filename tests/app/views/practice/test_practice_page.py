"""The Practice page, without a browser."""

import re

import pytest

from app_running import run_page, said, words_on
from treetutor.teaching.exercises import make_exercise


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def answer(app, typed):
    if app.main.text_input:
        app.main.text_input[0].set_value(typed)
    press(app, "Check" if app.main.text_input else f"`{typed}`")


def tally_on(app):
    table = next(one.proto.body for one in app.sidebar.get("html") if "tally" in one.proto.body)
    return re.findall(r"<td[^>]*>([^<]+)", table)


@pytest.mark.parametrize("topic", ["gain", "classify", "pessimistic", "gradient-boosting"])
def test_a_link_opens_the_exercise_that_the_library_makes(topic):
    first = make_exercise(topic, 41).steps[0]
    app = run_page("practice", topic=topic, practice_seed=41)
    assert re.sub("[“”]", "", first.prompt.text) in words_on(app)
    assert first.answer_text not in words_on(app)


def test_a_slip_is_named_then_hints_come_singly_and_the_tally_counts_each_question_once():
    app = run_page("practice", topic="id3", practice_on="table")
    answer(app, "a lot")
    assert "Type a number" in said(app)
    answer(app, "０，９４")
    assert "Correct. The answer is 0.940." in said(app)
    press(app, "Next question")
    answer(app, "Temperature")
    assert "lowest information gain" in said(app)
    answer(app, "Outlook")
    press(app, "Next question")
    answer(app, "0.171")
    assert "natural logarithm" in said(app)
    for n_hints, label in enumerate(("Hint", "Another hint", "Another hint"), 1):
        press(app, label)
        assert len(re.findall(r"Hint \d", said(app))) == n_hints
        assert "0.247" not in said(app)
    press(app, "Show the solution")
    assert "The answer is 0.247." in said(app)
    assert tally_on(app) == ["A whole ID3 tree", "1", "1", "1"]

    app.sidebar.selectbox[0].set_value("gini").run()
    app.sidebar.selectbox[0].set_value("id3").run()
    assert "The answer is 0.247." in said(app)
    assert tally_on(app) == ["A whole ID3 tree", "1", "1", "1"]


def test_the_last_answer_leads_to_the_next_exercise():
    app = run_page("practice", topic="reduced-error", practice_seed=5)
    for place, step in enumerate(make_exercise("reduced-error", 5).steps):
        if place:
            press(app, "Next question")
        answer(app, step.answer_text)
    assert "You answered 3 of 3 correctly on the first try." in said(app)
    press(app, "Next exercise")
    assert app.query_params["practice_seed"] in ("6", ["6"])
    assert "Question 1 of 3" in words_on(app)


def test_a_table_with_one_exercise_says_so():
    app = run_page("practice", topic="id3", practice_on="table")
    press(app, "Another exercise")
    assert "no other exercise" in app.toast[0].value


def test_a_table_that_cannot_carry_the_topic_says_why_and_offers_one_that_can():
    app = run_page("practice", topic="variance", practice_on="table")
    assert "predicts a number, but “PlayTennis” has classes" in said(app)
    press(app, "Use a generated table")
    assert "Question 1 of 3" in words_on(app)


def test_a_damaged_link_opens_an_exercise():
    app = run_page("practice", topic="<b>", practice_seed="9" * 40, practice_on="x")
    assert "What is the entropy of the whole table?" in words_on(app)


def test_the_worksheets_tab_offers_the_sheet():
    assert "This exercise on paper" in words_on(run_page("practice", practice_tab="worksheets"))
