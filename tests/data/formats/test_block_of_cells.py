"""The table among whatever else is on its sheet, and among the other sheets."""

import random
from dataclasses import replace
from itertools import zip_longest

import pytest
from pandas.testing import assert_frame_equal

from data.sample_files import HEADER, ROWS, SAILING, delimited, read_text, with_gaps, xlsx, xlsx_rows
from treetutor.data.errors import TableError
from treetutor.data.options import Block, ReadOptions
from treetutor.data.reader import read_like, read_table

TABLE = [HEADER, *ROWS]
GAINS = [["Attribute", "Entropy", "Gain"], ["sky", 0.71, 0.27], ["wind", 0.93, 0.05]]


def workbook(rows, merged=()):
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    return xlsx({"Data": xlsx_rows(rows)}, f"<mergeCells>{merges}</mergeCells>" if merged else "")


def saved_as_csv(rows):
    width = max(map(len, rows))
    return delimited([[*row, *[None] * (width - len(row))] for row in rows]).encode()


def side_by_side(left, right, space=1):
    width = max(map(len, left)) + space
    pairs = zip_longest(left, right, fillvalue=())
    return [[*first, *[None] * (width - len(first)), *second] for first, second in pairs]


SHEETS = {
    "remark beside": side_by_side(TABLE, [[], [], ["ask again"]]),
    "remark touching": side_by_side(TABLE, [[], [], ["ask again"]], space=0),
    "remark beside the header": side_by_side(TABLE, [["Notes"], ["from the log"]]),
    "remark on the left": side_by_side([[], [], ["check"]], TABLE),
    "working beside": side_by_side(TABLE, GAINS),
    "working beside, a row lower": side_by_side(TABLE, [[], *GAINS], space=2),
    "working beside and past the end": side_by_side(TABLE, [[]] * 7 + GAINS),
    "working all around": [*side_by_side(TABLE, [*GAINS, []] * 5), [], list(range(9)), list(range(9))],
    "a sorted copy beside": side_by_side(TABLE, [HEADER[1::2], *sorted(row[1::2] for row in ROWS)]),
    "working beneath": [*TABLE, [], *GAINS],
    "working touching": [*TABLE, *GAINS],
    "one calculation touching": [*TABLE, ["Entropy", None, "H(S)", 0.94]],
    "wide working beneath": [*TABLE, [], [], ["Gain", *range(6)], ["Split", *range(6)]],
    "copied rows beneath": [*TABLE, [], ["sky = fog"], HEADER, *(row for row in ROWS if row[0] == "fog")],
    "the table again for each attribute": [*TABLE, [], *TABLE, [], *TABLE],
    "two columns sorted beneath": [*TABLE, *([None, None, *row[2:]] for row in [HEADER, *sorted(ROWS)])],
    "two files joined": [HEADER, *ROWS[:4], [], HEADER, *ROWS[4:]],
    "totals, then working": [*TABLE, ["Total", 124.75, 24], [], *GAINS, [], ["so split on sky"]],
    "everything": [["Homework 2"], [], *side_by_side(TABLE, [[], [], ["ask"]]), [], [*GAINS[0], 1, 2, 3]],
    "groups of rows": [HEADER, *ROWS[:3], [], *ROWS[3:6], [], *ROWS[6:]],
    "a spacing column": [[*row[:3], None, row[3]] for row in TABLE],
    "a spacing column and working": [*([*row[:3], None, row[3]] for row in TABLE), [], *GAINS * 3],
}


@pytest.mark.parametrize("save", [workbook, saved_as_csv])
@pytest.mark.parametrize("rows", SHEETS.values(), ids=SHEETS)
def test_only_the_table_is_read_and_its_place_can_be_pinned(rows, save):
    table = read_table(save(rows))
    assert_frame_equal(table.frame, SAILING)
    layout = table.layout
    pinned = ReadOptions(header=layout.header, header_rows=layout.header_rows, block=layout.block)
    again = read_table(save(rows), options=pinned)
    assert_frame_equal(again.frame, SAILING)
    assert again.notes == table.notes


def test_what_is_left_out_is_named_and_can_be_kept():
    content = workbook([*SHEETS["remark beside"], [], ["Rain", "Yes", "No", "Gain"], ["fog", 1, 2, 0.3]])
    table = read_table(content)
    assert table.layout.block == Block(2, 9, 1, 4)
    assert "1 cell beside the table is left out: “ask again” in row 3." in table.notes
    assert "2 rows under the table are left out, starting with “Rain” in row 11." in table.notes
    as_text = ReadOptions().with_column("wind", kind="category").with_column("crew", kind="category")
    assert read_table(content, "sails", options=replace(as_text, keep_margins=True)).frame.shape == (8, 5)
    assert read_table(content, "sails", options=replace(as_text, keep_footer=True)).frame.shape == (10, 4)
    assert read_table(content, "sails", options=replace(as_text, as_in_0_3=True)).frame.shape == (10, 5)


@pytest.mark.parametrize("space", [[], [[]]])
def test_working_that_mentions_the_names_does_not_hide_the_header(space):
    rows = [["sky", "sails"], *([row[0], row[3]] for row in ROWS)]
    table = read_table(
        workbook([*rows, *space, ["sky", 0.27], ["sails", 0.94]] + [["sky", 0.1]] * len(space))
    )
    assert_frame_equal(table.frame, SAILING[["sky", "sails"]])


def test_a_block_can_be_chosen():
    assert_frame_equal(
        read_text(delimited(TABLE), block=Block(2, 5, 2, 4)).frame,
        SAILING.iloc[:4, 1:].reset_index(drop=True),
    )
    with pytest.raises(TableError, match="block of cells has no rows"):
        read_text(delimited(TABLE), block=Block(20, 30, 1, 9))


def random_table(rng):
    """Sorted or not, with missing values, rare labels and empty rows, but nothing that is not data."""
    makers = [
        lambda: round(rng.gauss(50, 20), 1),
        lambda: rng.randrange(4),
        lambda: rng.choice(["red", "green", "blue"]),
        lambda: rng.choice(["2", "4", "more"]),
        lambda: f"kind {'abcdefghijklmnopqrstuvwxyz'[min(25, int(rng.expovariate(0.4)))]}",
    ]
    columns, missing = rng.choices(makers, k=rng.randint(1, 6)), rng.choice([0, 0, 0.05, 0.3])
    rows = [
        [*(None if rng.random() < missing else make() for make in columns), rng.choice(["yes", "no"])]
        for _ in range(rng.choice([8, 14, 40, 150]))
    ]
    if rng.random() < 0.5:
        rows.sort(key=lambda row: (row[-1], *map(str, row)))
    return [f"name {'abcdefg'[column]}" for column in range(len(rows[0]))], rows


@pytest.mark.parametrize("seed", range(100))
def test_no_row_of_data_is_lost(seed):
    rng = random.Random(seed)
    header, rows = random_table(rng)
    sheet = [header, *rows]
    if rng.random() < 0.5:
        sheet.insert(rng.randrange(2, len(rows) - 2), [])
    as_text = ReadOptions()
    for name in header:
        as_text = as_text.with_column(name, kind="category", used=True)
    table = read_table(saved_as_csv(sheet), header[-1], options=as_text)
    assert (list(table.frame.columns), len(table.frame)) == (header, len(rows))


STACKED = [["sky", "At sea", None, "sails"], [None, "wind", "crew", None]]
JOINED = ["sky", "At sea wind", "At sea crew", "sails"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (workbook([*STACKED, *ROWS], ["A1:A2", "B1:C1", "D1:D2"]), JOINED),
        (workbook([["Log"], *STACKED, *ROWS], ["A1:D1", "A2:A3", "B2:C2", "D2:D3"]), JOINED),
        (saved_as_csv([*STACKED, *ROWS]), JOINED),
        (saved_as_csv([["sky", "At sea", "At sea", "sails"], HEADER, *ROWS]), JOINED),
        (
            saved_as_csv([STACKED[0], [None, 2023, 2024], *ROWS]),
            ["sky", "At sea 2023", "At sea 2024", "sails"],
        ),
        (saved_as_csv([STACKED[0], [None, 1, 2], *ROWS]), ["sky", "At sea 1", "At sea 2", "sails"]),
        (
            saved_as_csv([["중간", None, "기말", None], ["국어", "수학"] * 2, *ROWS]),
            ["중간 국어", "중간 수학", "기말 국어", "기말 수학"],
        ),
        (
            saved_as_csv([["Log", None, None, "sails"], ["sky", "At sea"], STACKED[1], *ROWS]),
            ["Log sky", "Log At sea wind", "Log At sea crew", "sails"],
        ),
    ],
    ids=["merged", "under a title", "csv", "repeated", "years", "numbered", "same names twice", "three rows"],
)
def test_a_header_of_several_rows_keeps_every_name(content, names):
    table = read_table(content)
    assert_frame_equal(table.frame, SAILING.set_axis(names, axis=1))
    assert_frame_equal(read_like(content, table.columns, table.target), table.frame)
    pinned = ReadOptions(header=table.layout.header, header_rows=table.layout.header_rows)
    assert read_table(content, options=pinned).layout == table.layout


@pytest.mark.parametrize("values", ["01", "xob", ["1", "2", "3", None], ["pro", "con", None]])
@pytest.mark.parametrize("seed", range(10))
def test_rows_that_repeat_values_are_no_header(values, seed):
    rng = random.Random(seed)
    width = rng.randint(2, 8)
    rows = [[*rng.choices(values, k=width), rng.choice(["yes", "no"])] for _ in range(40)]
    assert read_table(saved_as_csv(rows)).layout.header_rows in (None, 1)


def test_a_chosen_header_row_stands_alone():
    table = read_table(saved_as_csv([*STACKED, *ROWS]), options=ReadOptions(header=2))
    assert table.layout.names == ("Column 1", "wind", "crew", "Column 4")


COVERS = {
    "labels": [["Report", "Sailing"], ["By", "Harbour office"], ["Date", "March 2024"], ["Rows", "8"]],
    "dictionary": [["Column", "Type", "Meaning"], *([name, "text", f"The {name}"] for name in HEADER)],
    "instructions": [[f"Step {step}: work it out."] for step in range(60)],
    "contents": [["No", "Sheet"], [1, "Data"], [2, "Answers"], [3, "Sources"]],
}


@pytest.mark.parametrize("cover", COVERS.values(), ids=COVERS)
def test_a_cover_sheet_is_passed_over(cover):
    content = xlsx({"About": xlsx_rows(cover), "Data": xlsx_rows(TABLE), "Answers": xlsx_rows(GAINS)})
    assert_frame_equal(read_table(content).frame, SAILING)


def test_a_small_table_gives_way_only_to_a_far_larger_one():
    def chosen(first, second):
        return read_table(xlsx({"First": xlsx_rows(first), "Second": xlsx_rows(second)})).layout.sheet

    assert chosen(TABLE, [HEADER, *ROWS * 3]) == "First"
    assert chosen(GAINS, [HEADER, *ROWS * 10]) == "Second"
    assert chosen([HEADER, *ROWS * 2], [HEADER, *ROWS * 50]) == "First"


def test_work_saved_by_release_0_3_keeps_its_sheet_and_encoding():
    old = ReadOptions(as_in_0_3=True)
    content = xlsx({"About": xlsx_rows([HEADER[:2], ["a", "p"], ["a", "q"]]), "Data": xlsx_rows(TABLE * 9)})
    assert (read_table(content).layout.sheet, read_table(content, options=old).layout.sheet) == (
        "Data",
        "About",
    )
    russian = delimited([["Погода", "Игра"], *[["солнце", "да"], ["дождь", "нет"]] * 5]).encode("cp1251")
    assert read_table(russian, options=old).layout.encoding != "cp1251"


def test_orange_declares_kinds_and_roles():
    rows = [
        ["sails", "crew", "sky", "wind", "boat", "log"],
        ["no yes", "d", "discrete", "c", "d", "string"],
        ["class", "", "", "", "meta", ""],
        ["yes", 3, "clear", 1.234, "Ann", "fine"],
        ["no", 2, "?", "?", "Ann", "fine"],
        ["yes", 3, "fog", 8.125, "Bo", "cold"],
    ]
    table = read_text(delimited(rows, "\t"))
    assert (table.target, list(table.X)) == ("sails", ["crew", "sky", "wind"])
    assert list(table.y.cat.categories) == ["no", "yes"]
    assert with_gaps(table.X["crew"]) == ["3", "2", "3"]
    assert with_gaps(table.X["sky"]) == ["clear", None, "fog"]
    assert with_gaps(table.X["wind"]) == [1.234, None, 8.125]


def test_rows_of_single_letters_are_not_oranges():
    assert len(read_text("cap,stem,class\nc,s,d\nw,m,c\nc,s,c\nw,s,d\n").frame) == 4


@pytest.mark.parametrize("first_line", ["", "|a comment, first\n", "age,sick,class\n"])
def test_c45_endings_are_no_part_of_the_class(first_line):
    table = read_text(
        first_line + "38,t,ill.|500\r\n7.5,f,well.\r\n62,f,well. | checked, twice\r\n41,t,ill.|9"
    )
    assert table.frame.to_numpy().tolist() == [
        [38, "t", "ill"],
        [7.5, "f", "well"],
        [62, "f", "well"],
        [41, "t", "ill"],
    ]


def test_bars_still_separate_text_that_ends_in_full_stops():
    table = read_text("name|class\n" + "Kim, J.|yes\nLee, S.|no\n" * 3)
    assert list(table.y.cat.categories) == ["yes", "no"]


MOLECULES = ["CCO", "c1ccccc1", "CC(=O)O", "CCN", "CC#N", "OCCO"]


def with_index(labels):
    return delimited([[None, "SMILES"], *zip(labels, MOLECULES, strict=True)]).encode()


@pytest.mark.parametrize("labels", [range(6), range(1, 7), [40, 3, 17, 8, 0, 25]])
def test_one_name_beside_an_unnamed_index_is_the_header(labels):
    table = read_table(with_index(labels))
    assert (table.layout.header, table.target, list(table.y)) == (1, "SMILES", MOLECULES)


def test_a_title_over_the_second_of_two_named_columns_is_no_header():
    table = read_table(delimited([[None, "Molecules"], ["id", "SMILES"], *enumerate(MOLECULES)]).encode())
    assert table.layout.names == ("id", "SMILES")


def test_work_saved_by_0_3_keeps_its_numbered_columns_beside_an_index():
    table = read_table(with_index(range(6)), options=ReadOptions(as_in_0_3=True))
    assert table.layout.names == ("Column 1", "Column 2")


@pytest.mark.parametrize("save", [workbook, saved_as_csv])
@pytest.mark.parametrize(
    "byline", [("制表单位：风险部", "制表日期：2026年3月5日"), ("Unit: USD", "Date: 5 March")]
)
def test_a_reports_byline_and_totals_with_units_are_left_out(save, byline):
    top = [["贷款明细表"], [byline[0], None, None, byline[1]]]
    header = [["编号", "客户", None, "贷款", None, "违约"], [None, "年龄", "地区", "金额", "期数"]]
    rows = [[f"K{n}", 20 + n, "东西"[n % 2], f"{n + 1}万", 6 + n % 5, "是否"[n % 3 > 0]] for n in range(30)]
    table = read_table(save([*top, *header, *rows, ["合计", None, None, "465万", 240, "10人"]]))
    assert list(table.frame) == ["编号", "客户 年龄", "客户 地区", "贷款 金额", "贷款 期数", "违约"]
    assert len(table.frame) == 30


def test_work_saved_by_0_3_keeps_a_total_with_units_and_its_column_of_names():
    rows = [f"{chr(0x4E00 + n % 150)}明,{n % 9 + 1}万,{'是否'[n % 2]}" for n in range(1500)]
    content = "\n".join(
        ["制表单位：风险部,,制表日期：3月5日", "姓名,金额,违约", *rows, "合计,7500万,750人"]
    ).encode()
    new, old = (read_table(content, options=ReadOptions(as_in_0_3=is_old)) for is_old in (False, True))
    assert (len(new.frame), list(new.X), new.column("金额").kind) == (1500, ["金额"], "number")
    assert (len(old.frame), list(old.X), old.column("金额").kind) == (1501, ["姓名", "金额"], "category")
