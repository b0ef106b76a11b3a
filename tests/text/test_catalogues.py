"""Each catalogue translates every message, with the slots, numbers and marks of the English."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from babel.messages import pofile
from markdown_it import MarkdownIt

import extract_messages
from treetutor.text.language import LOCALES, translations, using_language
from treetutor.text.messages import rich, tr

LANGUAGES = ("ko", "zh", "ja")
LITERAL = re.compile(r"`[^`]*`|\$[^$]*\$")
# A lesson's {Single, Divorced} is a set, and a formula's \text{leaves} is words to translate.
SLOT = re.compile(r"(?<!\\text)\{([a-z]\w*)[^{}]*\}")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*", re.ASCII)
template = cache(extract_messages.template)


@cache
def catalogue(code):
    with (LOCALES / f"{code}.po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def last_form(text):
    return text if isinstance(text, str) else text[-1]


def slots(text):
    return set(SLOT.findall(re.sub(r"\$[^$]*\$", "", text)))


def pairs(code):
    return [(last_form(entry.id), last_form(entry.string)) for entry in catalogue(code) if entry.id]


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_message_is_missing(code):
    def is_translated(message):
        entry = catalogue(code).get(message.id, message.context)
        return entry is not None and last_form(entry.string) and not entry.fuzzy

    missing = [message.id for message in template() if message.id and not is_translated(message)]
    assert missing == [], "Run `make messages`, and translate these."


@pytest.mark.parametrize("code", LANGUAGES)
def test_slots_numbers_and_marks_agree_with_the_english(code):
    def agrees(english, translated):
        return (
            slots(english) == slots(translated)
            and set(NUMBER.findall(english)) <= set(NUMBER.findall(translated))
            and english.count("**") == translated.count("**")
            and sorted(LITERAL.findall(english)) == sorted(LITERAL.findall(translated))
        )

    assert [pair for pair in pairs(code) if not agrees(*pair)] == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_message_with_slots_can_be_filled(code):
    with using_language(code):
        for message in template():
            forms = (message.id,) if isinstance(message.id, str) else message.id
            if (names := slots(forms[-1])) and not message.locations[0][0].endswith(".toml"):
                values = dict.fromkeys(names | {"n"}, 987)
                text = tr(*forms, context=message.context or "", **values)
                assert "987" in text, message.id
                assert rich(*forms, context=message.context or "", **values).text == text.replace("**", "")


@pytest.mark.parametrize(("code", "foreign"), [("ko", "[ぁ-ヶ]"), ("zh", "[가-힣ぁ-ヶ]"), ("ja", "[가-힣]")])
def test_no_translation_is_in_another_language(code, foreign):
    mixed = [pair for pair in pairs(code) if re.search(foreign, pair[1]) and not re.search(foreign, pair[0])]
    assert mixed == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_emphasis_in_a_lesson_closes(code):
    """Markdown leaves the stars of *“this”* in sight when a particle follows at once."""
    lessons = [one for one in catalogue(code) if one.locations and one.locations[0][0].startswith("lessons/")]
    starred = [one.string for one in lessons if "*" in last_form(one.string)]
    assert starred
    assert [text for text in starred if "*" in MarkdownIt().render(last_form(text))] == []


def test_visitors_who_arrive_together_share_one_compilation():
    translations.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        compiled = list(pool.map(translations, ["ko"] * 8))
    assert len(set(map(id, compiled))) == 1
