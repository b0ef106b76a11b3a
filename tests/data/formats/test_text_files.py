import csv
import random

import pytest
from pandas.testing import assert_frame_equal

from data.sample_files import HEADER, ROWS, SAILING, delimited, read_text, with_gaps
from treetutor.data.errors import TableError
from treetutor.data.options import NO_HEADER, ReadOptions
from treetutor.data.reader import read_table

TABLE = [HEADER, *ROWS]
CLEAN = delimited(TABLE)
AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    **{f"separator {separator!r}": delimited(TABLE, separator) for separator in ";\t| ，"},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n")},
    "no last line end": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "byte order mark": "\ufeff" + delimited(TABLE, quoting=csv.QUOTE_ALL),
    "single quotes": delimited(TABLE, quotechar="'", quoting=csv.QUOTE_NONNUMERIC),
    "space before quotes": delimited(TABLE, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "padded": CLEAN.replace(",", " ,\xa0").replace("\n", "\u3000\n"),
    "aligned": delimited(TABLE, "|").replace("light rain", '"light rain"').replace("|", "    "),
    "decimal commas": delimited(TABLE, ";").replace(".", ","),
    "separator hint": "sep=;\n" + delimited(TABLE, ";"),
    "title": "Sailing log of the year\n\n" + CLEAN,
    "padded titles": "Sailing log,,,\nSaved:,2024-05-01,,\n,,,\n" + CLEAN,
    "comments": "# harbour, north, pier, two, east\n# second line\n" + CLEAN,
    "group headings": "Weather,,People,\n" + CLEAN,
    "units row": delimited([HEADER, ["", "kn", "people", ""], *ROWS]),
    "one unit": delimited([HEADER, ["-", "kn", "-", "-"], *ROWS]),
    "markdown": "".join(f"| {' | '.join(map(str, row))} |\n" for row in [HEADER, [":---"] * 4, *ROWS]),
    "trailing separators": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "empty rows and columns": delimited(
        [[""] * 7, *(["", *row[:2], "", *row[2:], ""] for row in TABLE), [""] * 7]
    ),
    "repeated header": delimited([HEADER, *ROWS[:4], HEADER, *ROWS[4:]]),
    "totals": CLEAN + "Total,124.75,24,8\n",
    "remark": CLEAN + "\nSource: harbour office\n",
}


@pytest.mark.parametrize("text", AS_PEOPLE_SAVE_IT.values(), ids=AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_equals_the_clean_one(text):
    assert_frame_equal(read_text(text).frame, SAILING)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp949", ["날씨", "소풍", "맑음", "흐림", "간다", "안 간다"]),
        ("cp932", ["天気", "出航", "晴れ", "曇り", "可能", "できない"]),
        ("gb18030", ["颜色", "结果", "青绿", "乌黑", "好瓜", "坏瓜"]),
        ("big5", ["天氣", "結果", "晴天", "下雨", "出門", "在家"]),
        ("cp1252", ["Bewölkung", "Größe", "mäßig", "trüb", "schön", "öde"]),
        ("cp1250", ["Pogoda", "Długość", "słońce", "śnieg", "dużo", "mało"]),
        ("cp1251", ["Погода", "Игра", "солнце", "дождь", "да", "нет"]),
        ("cp1254", ["Gökyüzü", "Sonuç", "güneşli", "yağmurlu", "evet", "hayır"]),
        ("utf-16", ["날씨", "結果", "맑음", "曇り", "好", "bad"]),
        ("utf-16-le", ["sky", "plan", "clear", "grey", "go", "stay"]),
    ],
)
def test_encodings(encoding, words):
    rows = [[words[2 + row % 2], words[4 + row // 3 % 2]] for row in range(12)]
    table = read_table(delimited([words[:2], *rows]).encode(encoding))
    assert [list(table.frame.columns), *table.frame.to_numpy().tolist()] == [words[:2], *rows]
    assert table.layout.encoding == encoding


@pytest.mark.parametrize("rows", [10, 150, 40_000])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp949", ["공부시간", "출석", "합격"]),
        ("cp932", ["勉強時間", "年齢", "合否"]),
        ("gb18030", ["学习时间", "出勤", "结果"]),
        ("big5", ["學習時間", "年齡", "結果"]),
        ("cp1252", ["Größe", "Wärme", "Prüfung"]),
        ("cp1251", ["возраст", "доход", "класс"]),
        ("utf-8", ["a", "é", "b"]),
        ("utf-8", ["a", "키", "b"]),
        ("utf-16", ["上", "키", "b"]),
    ],
)
def test_headings_over_any_number_of_numeric_rows(encoding, header, rows):
    text = delimited([header, *([row * 7 % 101 / 4, row % 13, row % 2] for row in range(rows))])
    assert list(read_table(text.encode(encoding)).frame.columns) == header


@pytest.mark.parametrize(
    ("encoding", "cell"),
    [
        ("cp949", "학생{number}"),
        ("cp949", "{number}학년"),
        ("cp949", "서울 {letter}"),
        ("cp932", "学生{number}"),
        ("cp932", "クラス{letter}"),
        ("gb18030", "学生{number}"),
        ("big5", "學生{number}"),
        ("cp1252", "Größe {number}"),
        ("cp1251", "класс {number}"),
    ],
)
def test_one_word_that_recurs_beside_numbers_or_letters(encoding, cell):
    cells = [cell.format(number=row, letter=chr(ord("A") + row)) for row in range(20)]
    text = delimited(
        [["name", "score", "passed"], *([one, row % 7, row % 2] for row, one in enumerate(cells))]
    )
    assert read_table(text.encode(encoding)).frame["name"].tolist() == cells


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_korean_that_comes_late_in_a_long_file(encoding):
    text = "city,plan\n" + "Paris,go\nRome,stay\n" * 20_000 + "서울,간다\n부산,안 간다\n" * 5
    assert list(read_table(text.encode(encoding)).y.cat.categories) == ["go", "stay", "간다", "안 간다"]


def test_a_wrong_encoding_is_refused_and_can_be_changed():
    with pytest.raises(TableError, match=r"Line 2 .* encoding") as refusal:
        read_table("a,b\n맑음,비\n".encode("cp949"), options=ReadOptions(encoding="utf-8"))
    assert refusal.value.layout.encoding == "utf-8"


@pytest.mark.parametrize("columns", [(0, 1, 2, 3), (0, 3), (2, 1)])
def test_a_file_without_a_header_loses_no_row(columns):
    table = read_text(delimited([[row[column] for column in columns] for row in ROWS]))
    assert table.layout.header == NO_HEADER
    assert table.frame.to_numpy().tolist() == SAILING.iloc[:, list(columns)].to_numpy().tolist()


@pytest.mark.parametrize("header", [["0", "1", "2", "3"], ["sky", "2023", "2024", "sails"]])
def test_numbers_can_be_column_names(header):
    assert list(read_text(delimited([header, *ROWS])).frame.columns) == header


def test_a_header_may_share_letters_with_its_values():
    assert read_text("A,B,class\nA,B,yes\nB,A,no\nC,B,no\nA,C,yes\n").layout.header == 1


def test_a_last_row_of_data_is_no_total_whatever_its_label():
    assert len(read_text(CLEAN + "average,5,2,yes\n").frame) == 9


def test_layout_decisions_can_be_overridden():
    assert read_text(CLEAN, header=2).layout.names == ("clear", "12.5", "3", "yes")
    assert len(read_text("a,b\nx,y\nx,z\n", header=NO_HEADER).frame) == 3
    assert read_text("a;b,c\nx;y,z\nx;w,v\n", separator=";").layout.names == ("a", "b,c")
    assert len(read_text(AS_PEOPLE_SAVE_IT["totals"], keep_footer=True).frame) == 9
    assert len(read_text("a,b\nx,y\na,b\nx,z\n", header=1, keep_subheadings=True).frame) == 3


def test_repeated_and_missing_names_become_distinct():
    table = read_text(delimited([["a", "a", "", "a (2)"], *ROWS]))
    assert table.layout.names == ("a", "a (3)", "Column 3", "a (2)")


def test_row_names_without_a_heading_do_not_shift_the_columns():
    table = read_text(delimited([HEADER, *([number, *row] for number, row in enumerate(ROWS, 1))]))
    assert_frame_equal(table.X, SAILING.iloc[:, :3])


def test_short_lines_keep_their_place():
    table = read_text("class,a,b\np,1,2\nq,3\n\np,5,6\nq\np,7,8\n", "class")
    assert with_gaps(table.frame["a"]) == [1, 3, 5, None, 7]
    assert with_gaps(table.frame["b"]) == [2, None, 6, None, 8]
    assert any("line 3" in note for note in table.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\n,,\n", "empty"),
        ("a,b\n", "no rows"),
        ("a b c\n1 2 p\n3   q\n5 6 p\n", "Line 3 has too few"),
        ("a\nx\ny\nx\n", "one column"),
        (CLEAN.replace("fog,3.5", "fog,thick,3.5"), "Line 5 has 5 values"),
        (CLEAN + "fog,thick,3.5,2,no\n", "Line 10 has 5 values"),
        (CLEAN.replace("2,no", '2,"no', 1), "quotation mark on line 3"),
        (CLEAN.replace("fog", '"fog'), "quotation mark on line 5"),
        (CLEAN + 'fog,1,2,"no', "quotation mark on line 10"),
        ('[{"a": 1, "b": 2}]', "does not hold a table"),
        ("<html><table><tr><td>1", "web page"),
        ("<div>\n<table>\n<tr><td>1</td></tr>", "web page"),
        ('{\n  "format": "treetutor-model",\n  "version": 1}', "saved model.*treetutor predict"),
        ('{"format": "treetutor-work", "version": 2}', "work file.*sidebar"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(TableError, match=cause):
        read_text(text)


def test_a_path_is_read_or_named_when_missing(tmp_path):
    path = tmp_path / "항해.csv"
    with pytest.raises(TableError, match="항해"):
        read_table(path)
    path.write_text(CLEAN)
    assert read_table(str(path)).name == "항해.csv"


@pytest.mark.parametrize("seed", range(40))
def test_text_comes_back_as_the_csv_module_wrote_it(seed):
    rng = random.Random(seed)
    labels = [
        "<b>",
        "$x$",
        'a"b',
        "C:\\",
        "=1+1",
        "[x](y)",
        "a, b",
        "c;d",
        "two\nlines",
        "'80s",
        "men's",
        "맑음",
    ]
    pools = [rng.sample(labels, 3) for _ in range(rng.randint(2, 5))]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(30)]
    header = [f"name {column}" for column in range(len(pools))]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    table = read_text(delimited([header, *rows], rng.choice(",;\t"), quoting=quoting))
    assert table.frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_file_gives_a_table_or_a_message(seed):
    rng = random.Random(seed)
    for text in AS_PEOPLE_SAVE_IT.values():
        content = bytearray(text.encode()[: rng.choice([5, 40, 1000])])
        for _ in range(3):
            content[rng.randrange(len(content))] = rng.choice(b'",\n\r\0\xff -.')
        try:
            assert read_table(bytes(content)).y.notna().all()
        except TableError as error:
            message = str(error)
            assert message.endswith(".")
