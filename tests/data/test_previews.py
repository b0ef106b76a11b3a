"""How headings would read in each encoding."""

import pytest

from treetutor.data.previews import encoding_previews
from treetutor.data.table import Layout

HEADINGS = {
    "cp949": "날씨, 바람",
    "cp932": "天気, 風",
    "gb18030": "天气, 风力",
    "big5": "天氣, 風力",
    "cp1250": "Počasí, Vítr",
    "cp1251": "Небо, Ветер",
    "cp1252": "Météo, Größe",
    "cp1254": "Yağış, Rüzgâr",
}


def previews(text, encoding, header=1):
    return encoding_previews(text.encode(encoding), Layout("text", "cp1252", header=header))


@pytest.mark.parametrize("encoding", HEADINGS)
def test_the_right_encoding_shows_the_headings_and_unicode_is_not_offered(encoding):
    found = previews(f"id, {HEADINGS[encoding]}\r\n" + "1,2,3\r\n" * 50_000, encoding)
    assert found[encoding] == HEADINGS[encoding]
    assert found.keys().isdisjoint({"utf-8", "utf-16"})


def test_a_title_is_passed_over_and_plain_headings_give_way_to_values():
    assert previews("Отчёт\n\nНебо;x\n1;2\n", "cp1251", header=3)["cp1251"] == "Небо"
    assert previews("a;b\n" + "1;2\n" * 50_000 + "да;2\nда;нет\n", "cp1251")["cp1251"] == "да, нет"


def test_a_long_file_is_judged_by_its_start_wherever_that_ends():
    for shift in ("", " "):
        assert previews(f"날{shift}" + "씨" * 60_000, "cp949")["cp949"].endswith("씨씨…")


def test_ascii_text_and_workbooks_have_none():
    assert previews("a,b\n1,2\n", "ascii") == {}
    assert encoding_previews(b"PK\x03\x04\xff", Layout("workbook")) == {}
