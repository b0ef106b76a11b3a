"""Answers that browsers kept for release 0.3.0 are still found. That release made the keys in the file."""

import json
from pathlib import Path

import pytest

from app_running import run_page
from treetutor.teaching.exercises import make_exercise
from treetutor.text.language import ENGLISH, PSEUDO, using_language
from treetutor_app.state.catalogue import load_builtin

# Every topic, theme and built-in table, by "table topic seed".
KEYS = json.loads(Path(__file__).with_name("keys_of_0_3.json").read_text("utf-8"))


@pytest.mark.parametrize("case", KEYS)
def test_an_exercise_keeps_its_key_in_every_language(case):
    slug, topic, seed = case.split()
    for language in (ENGLISH, PSEUDO):
        with using_language(language):
            table = None if slug == "generated" else load_builtin(slug)
            assert make_exercise(topic, int(seed), table).digest == KEYS[case]


def test_the_page_uses_that_key_for_a_table_with_a_translated_and_reworded_title():
    link = {"data": "watermelon-missing", "topic": "bootstrap", "practice_on": "table", "lang": PSEUDO}
    attempts = run_page("practice", **link).session_state["practice.attempts"]
    assert list(attempts) == [KEYS["watermelon-missing bootstrap 1"]]
