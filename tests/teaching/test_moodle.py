"""The file is read back by the rules of Moodle's Cloze importer, and answered."""

import html
import re
from xml.etree.ElementTree import fromstring

import pandas as pd
import pytest

from treetutor import read_table
from treetutor.teaching.exercises import TOPICS, make_exercise
from treetutor.teaching.worksheets.as_moodle import as_moodle


def fields_of(text):
    """For each field, its answers as (is right, answer, feedback). Entities are decoded after parsing."""
    for body in re.findall(r"\{1:(?:NUMERICAL|MULTICHOICE_V):(.*?)\}", text, re.DOTALL):
        parts = (re.fullmatch(r"(=?)(.+?)(?:(?<!&)#(.*))?", one, re.DOTALL) for one in body.split("~"))
        yield [(bool(one[1]), html.unescape(one[2]), html.unescape(one[3] or "")) for one in parts]


def answered(field, value):
    for is_right, answer, feedback in field:
        if isinstance(value, str):
            if html.unescape(answer) == value:
                return is_right, feedback
        elif abs(value - float(answer.split(":")[0])) <= float(answer.split(":")[1]) + 1e-12:
            return is_right, feedback
    return False, ""


@pytest.mark.parametrize("topic", TOPICS)
def test_every_key_is_right_and_every_slip_has_feedback(topic):
    exercises = [make_exercise(topic, seed) for seed in range(2)]
    category, *clozes = fromstring(as_moodle(exercises))
    assert category.findtext("category/text").endswith(f"/{TOPICS[topic]}")
    for exercise, cloze in zip(exercises, clozes, strict=True):
        asked = [one for one in exercise.questions if not one.is_drawn]
        assert (cloze.find("questiontext/file") is None) == (exercise.given_tree is None)
        for one, field in zip(asked, fields_of(cloze.findtext("questiontext/text")), strict=True):
            key = float(one.answer_text.replace("−", "-").replace(",", "")) if one.is_numeric else one.answer
            assert answered(field, key)[0]
            assert all(any(answered(field, slip.value)) for slip in one.slips)
            assert not one.is_numeric or not answered(field, key + 1000)[0]
            for low, high in one.spans[-1:]:
                assert (answered(field, low)[0], answered(field, high)[0]) == (True, False)


def test_users_text_neither_opens_a_field_nor_becomes_markup():
    names = ["=a~b#c}\\", "%100%<script>&amp;"]
    frame = pd.DataFrame(
        {names[0]: list("aabbb"), names[1]: ["{1:NUMERICAL:=1}", "d"] * 2 + ["d"], "y": list("yynnn")}
    )
    exercise = make_exercise("id3", 0, read_table(frame.to_csv(index=False).encode()))
    text = fromstring(as_moodle([exercise]))[1].findtext("questiontext/text")
    *numbers, root = fields_of(text)
    assert len(numbers) == 3
    assert [(is_right, html.unescape(answer)) for is_right, answer, _ in root] == [
        (True, names[0]),
        (False, names[1]),
    ]
    assert "<script" not in text + str(root)
