"""An exercise or a homework set is the same in every language, and takes answers in English too."""

import json

import pytest

from treetutor import load_table
from treetutor.teaching.exercises import TOPICS, ExerciseError, make_exercise
from treetutor.teaching.grading import grade
from treetutor.teaching.worksheets import class_files, mixed_variants
from treetutor.text.language import using_language


def facts(exercise):
    def answer(one):
        return one.options.index(one.answer) if one.options else one.is_numeric and one.answer

    return exercise.digest, [(one.key, answer(one)) for one in (*exercise.questions, *exercise.steps)]


def in_language(code, topic, seed, name):
    with using_language(code):
        try:
            return facts(make_exercise(topic, seed, name and load_table(name, translate=True)))
        except ExerciseError:
            return None


@pytest.mark.parametrize("topic", TOPICS)
def test_keys_and_answers_are_the_same_in_every_language(topic):
    for seed, (code, name) in enumerate(
        [("ko", None), ("zh", "penguins"), ("ja", "watermelon"), ("ja", None)]
    ):
        assert in_language(code, topic, seed, name) == in_language("en", topic, seed, name)


def test_a_generated_table_is_in_the_language():
    with using_language("ko"):
        frame = make_exercise("id3", 1).frame
    assert not any(text.isascii() for text in (*frame.columns, *frame.to_numpy().flat))


@pytest.mark.parametrize("name", [None, "playtennis"])
def test_a_set_marks_answers_in_its_own_language_and_in_english(name):
    def homework(code):
        with using_language(code):
            table = name and load_table(name, translate=True)
            return class_files(mixed_variants(["id3", "classify", "cost-complexity"], 5, 3, table), 5)

    def keys(files):
        variants = json.loads(files["keys/marking.json"])["variants"]
        return [{letter: one["key"] for letter, one in variant.items()} for variant in variants]

    english, korean = homework("en"), homework("ko")
    assert keys(korean) == keys(english)
    assert korean["keys/answers.csv"] != english["keys/answers.csv"]
    for marker in ("en", "ja"):
        for answers in (english, korean):
            with using_language(marker):
                rows = grade(korean["keys/marking.json"], answers["keys/answers.csv"]).rows
            assert [(row.score, row.problems) for row in rows] == [(row.out_of, []) for row in rows]
