"""Messages keep users' text as text, and follow the language of the thread that writes them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import treetutor
from treetutor.text.korean import particle
from treetutor.text.language import (
    PSEUDO,
    cache_by_language,
    in_current_language,
    languages,
    using_language,
)
from treetutor.text.markup import paragraph
from treetutor.text.messages import Message, all_named, all_of, any_of, named, rich, sentences, tr, tr_data

KOREAN = """
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"

msgid "{column} has **{n} row**."
msgid_plural "{column} has **{n} rows**."
msgstr[0] "{column:은/는} **{n:,:이/가}** 있다."

msgctxt "verb"
msgid "Split"
msgstr "나누기"

msgid "Split"
msgstr "분할"

#, fuzzy
msgid "Leaf"
msgstr "뿌리"
"""


@pytest.fixture
def catalogues(locales):
    (locales / "ko.po").write_text(KOREAN, "utf-8")
    (locales / "zh.po").write_text("", "utf-8")


def test_a_users_text_is_never_read_as_markup_or_as_a_slot():
    name = "<i>**{n}**&"
    assert rich("Is {name} < **{n}**?", name=name, n=3) == (
        "Is <i>**{n}**& < 3?",
        "Is &lt;i&gt;**{n}**&amp; &lt; <b>3</b>?",
    )
    assert tr("**{name}**", name=name) == f"**{name}**"
    assert all_of(["{}", "{0}", "<"]) == ("{}, {0} and <", "{}, {0} and &lt;")


def test_a_name_is_bold_in_html_and_quoted_in_text():
    assert rich("Split on {column}.", column=named("a<b")) == ("Split on “a<b”.", "Split on <b>a&lt;b</b>.")
    assert tr("Split on {column}.", column=named("a<b")) == "Split on “a<b”."


@pytest.mark.parametrize(
    ("n", "expected"),
    [
        (0, "0 rows"),
        (1, "1 row"),
        (np.int64(1), "1 row"),
        (np.float32(1), "1 row"),
        (0.9999999, "1 row"),
        (1.25, "1.25 rows"),
        (0.5, "0.5 rows"),
        (12_000, "12,000 rows"),
    ],
)
def test_the_plural_agrees_with_the_number_as_it_is_written(n, expected):
    assert tr("{n} row", "{n} rows", n=n) == expected


def test_lists():
    assert [all_of("abc"[:n]).text for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert any_of("abc").text == "a, b or c"
    assert all_named("abcdef", most=3) == ("“a”, “b” and 4 more", "<b>a</b>, <b>b</b> and 4 more")


def test_a_catalogue_gives_plurals_contexts_and_particles(catalogues):
    rows = Message("{column} has **{n} row**.", "{column} has **{n} rows**.", n=1200)
    assert languages() == ("en", "ko", "zh")
    with using_language("ko"):
        assert rows.rich(column=named("날씨")) == (
            "“날씨”는 1,200이 있다.",
            "<b>날씨</b>는 <b>1,200</b>이 있다.",
        )
        assert rows.tr(column="바람", n=2.5) == "바람은 **2.5가** 있다."
        assert (tr("Split"), tr("Split", context="verb"), tr("Leaf")) == ("분할", "나누기", "Leaf")
        assert (tr_data("Split\n"), tr_data(""), tr_data(r"\frac{a}{b}")) == ("분할", "", r"\frac{a}{b}")
    assert rows.tr(column="Wind") == "Wind has **1200 rows**."


def test_chinese_joins_without_spaces(catalogues):
    assert sentences("A.", "", "B.").text == "A. B."
    with using_language("zh"):
        assert paragraph("甲。", "乙。").html == "<p>甲。乙。</p>"
        assert all_of("甲乙丙").text == "甲、乙和丙"


@pytest.mark.parametrize(
    ("forms", "words"),
    [
        ("은/는", "바람은 날씨는 “비율”은 0.940은 2는 10은 60%는 Rain은 Sunny는 α는 x1은 Outlook은(는)"),
        ("이/가", "RMSE가 CART가 XGBoost가 Wind가 age가 Table이 LightGBM이 F₀이 F₂가 cat이(가)"),
        ("와/과", "잎과 뿌리와 3과 4와 길이(cm)와 “면적(제곱피트)”과"),
        ("으로/로", "잎으로 비율로 나무로 7로 6으로 Normal로 Table로 Outlook(으)로"),
    ],
)
def test_korean_particles(forms, words):
    for expected in words.split():
        endings = sorted(["은(는)", "이(가)", "(으)로", *forms.split("/")], key=len, reverse=True)
        ending = next(ending for ending in endings if expected.endswith(ending))
        assert particle(expected.removesuffix(ending), forms) == ending, expected


def test_the_pseudo_language_accents_words_alone():
    with using_language(PSEUDO):
        assert tr("No {name}: `id3` $x$ [a](/grow)", name="Wind") == "Ñö Wind: `id3` $x$ [å](/grow)"
        assert all_of("ab").text == "a åñď b"


def test_a_language_stays_on_its_thread_unless_handed_over(catalogues):
    title = cache_by_language()(lambda: tr("Split"))
    with using_language("ko"), ThreadPoolExecutor(1) as pool:
        assert pool.submit(title).result() == "Split"
        assert pool.submit(in_current_language(title)).result() == "분할"


def test_set_language_holds_for_every_thread(catalogues):
    with pytest.raises(ValueError, match="The languages are: en, ko, zh"):
        treetutor.set_language("../ko")
    treetutor.set_language("ko")
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(tr, "Split").result() == "분할"
    finally:
        treetutor.set_language("en")


def test_english_messages_do_not_import_babel():
    program = "import sys, treetutor.text.messages as m; m.rich('Leaf'); sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["날씨"], "날씨"),
        (["날씨", "습도"], "날씨와 습도"),
        (["3", "5"], "3, 5"),
        (["Outlook", "습도"], "Outlook, 습도"),
        (["날씨", "기온", "{습도}"], "날씨, 기온, {습도}"),
    ],
)
def test_a_korean_list(words, text):
    with using_language("ko"):
        assert all_of(words).text == text
