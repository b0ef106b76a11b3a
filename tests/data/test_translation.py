"""A translated table differs from its original in nothing but names."""

import re
from typing import get_args

import numpy as np
import pytest

import extract_messages
from treetutor import load_table
from treetutor.data.builtin import STORED_TABLES
from treetutor.data.encoded import encode
from treetutor.data.translation import Translation, messages_of, translation_of
from treetutor.teaching.tables.themes import TableKind, themes_of
from treetutor.text.language import LOCALES, using_language

LANGUAGES = ("ko", "zh", "ja")


def test_load_table_translates_only_when_asked():
    with using_language("ko"):
        plain, korean = load_table("playtennis"), load_table("playtennis", "Wind", translate=True)
    assert list(plain.X) == ["Outlook", "Temperature", "Humidity", "Wind"]
    assert (korean.target, korean.column("날씨").labels) == ("바람", ("맑음", "흐림", "비"))
    assert korean.notes[0].startswith("“날짜”")


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_table_keeps_its_numbers_and_can_be_put_back(code):
    for name in STORED_TABLES:
        original = load_table(name)
        with using_language(code):
            table = load_table(name, translate=True)
        assert table.original.frame.equals(original.frame)
        ours, theirs = encode(table.X, table.y, translation=table.translation), encode(original.X, original.y)
        assert ours.schema.original == theirs.schema
        assert ours.schema.display_order == theirs.schema.display_order
        np.testing.assert_array_equal(ours.values, theirs.values)
        np.testing.assert_array_equal(ours.targets, theirs.targets)


def test_the_class_that_means_yes_is_found_under_its_original_name():
    with using_language("ko"):
        votes = load_table("votes", "crime", translate=True)
    schema = encode(votes.X, votes.y, translation=votes.translation).schema
    assert [schema.classes[index] for index in schema.display_order] == ["찬성", "반대"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_names_in_a_table_stay_different(code):
    for _, table, vocabulary in extract_messages.tables():
        with using_language(code):
            names = translation_of(table, vocabulary)
        assert len(set(map(names.column, vocabulary))) == len(vocabulary), table
        for column, labels in vocabulary.items():
            assert len(set(names.all_labels(column, labels))) == len(labels), (table, column)


def test_no_two_themes_share_a_context():
    targets = [theme.target for kind in get_args(TableKind) for theme in themes_of(kind)]
    assert len(set(targets)) == len(targets)


def test_a_typed_label_is_never_merged_with_a_translated_one():
    names = Translation((("Wind", "바람"),), (("Wind", "Weak", "약함"), ("Sky", "Rain", "비")))
    kept = names.keeping_apart({"Wind": ("Weak", "약함"), "Sky": ("Rain", "Fog")})
    assert (kept.column("Wind"), kept.label("Wind", "Weak"), kept.label("Sky", "Rain")) == (
        "바람",
        "Weak",
        "비",
    )


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_lesson_uses_the_english_name_of_a_column_or_value(code):
    from babel.messages import pofile

    words = {
        label or column
        for _, table, vocabulary in extract_messages.tables()
        if table in STORED_TABLES
        for _, column, label in messages_of(table, vocabulary)
    }
    english = re.compile(rf"(?<![A-Za-z])({'|'.join(map(re.escape, words))})(?![A-Za-z])")
    with (LOCALES / f"{code}.po").open("rb") as file:
        lessons = [
            one for one in pofile.read_po(file) if one.id and one.locations[0][0].startswith("lessons/")
        ]
    # Code, formulas and the English term in brackets after a new term stay as they are.
    texts = [re.sub(r"`[^`]*`|\$[^$]*\$|[(（][^)）]*[)）]", "", one.string) for one in lessons]
    assert len(texts) > 100
    assert [word for text in texts for word in english.findall(text) if word.isascii() and word[1:]] == []
