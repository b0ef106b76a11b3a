import datetime
import decimal
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from pandas.testing import assert_frame_equal

from data.sample_files import (
    HEADER,
    ROWS,
    SAILING,
    delimited,
    ods,
    ods_rows,
    with_gaps,
    xlsx,
    xlsx_rows,
    zipped,
)
from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_table, table_from_frame

TABLE = [HEADER, *ROWS]
PLAIN_PARQUET = pd.DataFrame({"shape": ["oval", "round"], "y": ["a", "b"]}).to_parquet(compression=None)
ARFF = """% a survey
@RELATION 'garden plants'
@attribute grade\t{3, 1, 2} % best first
@Attribute 'leaf shape' {round, '100%, thin', NA}
@attribute height REAL [0, 50]
@attribute seen date "yyyy-MM-dd"
@attribute class{weed,herb}
@data
1,'100%, thin',1.234,2024-01-05,herb % the first
?,NA,?,2024-01-06,weed
"""


@pytest.mark.parametrize(
    "content",
    [
        xlsx({"Data": xlsx_rows(TABLE)}),
        xlsx({"Cover": xlsx_rows([["Sailing"]]), "Empty": "", "Data": xlsx_rows([[], ["Log"], [], *TABLE])}),
        xlsx({"Data": xlsx_rows([[None, *map(str, row)] for row in TABLE])}),
        xlsx({"Data": xlsx_rows(TABLE) + '<row r="1048576"><c r="XFD1048576" s="0"/></row>'}),
        ods(ods_rows(TABLE)),
        ods(
            ods_rows(TABLE)
            + '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
        ),
        SAILING.to_parquet(),
        SAILING.astype({"sky": str, "wind": np.float32, "crew": np.int8})
        .set_axis(list("abcdefgh"))
        .to_parquet(),
    ],
    ids=[
        "xlsx",
        "cover and title",
        "numbers as text",
        "far empty cell",
        "ods",
        "ods filler",
        "parquet",
        "index",
    ],
)
def test_every_format_gives_the_same_table(content):
    assert_frame_equal(read_table(content).frame, SAILING)


def test_a_sheet_can_be_chosen():
    content = xlsx({"First": xlsx_rows(TABLE), "둘째": xlsx_rows([[], *TABLE[:5]])})
    table = read_table(content, options=ReadOptions(sheet="둘째"))
    assert (len(table.frame), table.layout.header, table.layout.sheets) == (4, 2, ("First", "둘째"))
    with pytest.raises(TableError, match="no sheet") as refusal:
        read_table(content, options=ReadOptions(sheet="Third"))
    assert refusal.value.layout.sheets == ("First", "둘째")


def test_a_cell_merged_down_a_column_fills_its_rows():
    rows = [["team", "won"], ["red", True], [None, False], ["blue", True], [None, True], ["red", False]]
    content = xlsx({"Data": xlsx_rows(rows)}, '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>')
    table = read_table(content)
    assert with_gaps(table.X["team"]) == ["red", "red", "blue", None, "red"]
    assert list(table.y.cat.categories) == ["TRUE", "FALSE"]


def test_a_workbooks_own_numbers_and_dates_are_never_doubtful():
    days = [datetime.date(2024, 1, 2), datetime.datetime(2024, 3, 4, 5, 6)]
    content = ods(ods_rows([["a", "b", "day", "c"], [1.234, "2,5", days[0], "p"], [5, "3,5", days[1], "q"]]))
    assert read_table(content).X.to_numpy().tolist() == [
        [1.234, 2.5, pd.Timestamp(days[0])],
        [5, 3.5, days[1]],
    ]


def test_arff_keeps_what_it_declares():
    frame = read_table(ARFF.encode()).frame
    assert with_gaps(frame.iloc[0]) == ["1", "100%, thin", 1.234, pd.Timestamp("2024-01-05"), "herb"]
    assert with_gaps(frame.iloc[1]) == [None, "NA", None, pd.Timestamp("2024-01-06"), "weed"]
    assert list(frame["grade"].cat.categories) == ["3", "1", "2"]
    assert list(frame["class"].cat.categories) == ["weed", "herb"]


def test_sparse_arff():
    text = "@relation r\n@attribute a numeric\n@attribute c {p,q}\n@data\n{0 2.5}\n{1 q}\n"
    assert read_table(text.encode()).frame.to_numpy().tolist() == [[2.5, "p"], [0, "q"]]


def parquet(**columns):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), content, row_group_size=2)
    return content.getvalue()


def test_parquet_types():
    days = pd.date_range("2024-01-01", periods=3)
    frame = read_table(
        parquet(
            single=pa.array([0.1, np.inf, None], pa.float32()),
            price=[decimal.Decimal("1.234"), None, decimal.Decimal("2.000")],
            day=days.date,
            zoned=days.tz_localize("UTC"),
            nothing=[None] * 3,
            grade=pd.Categorical(["low", "high", "low"], ["high", "middle", "low"]),
        )
    ).frame
    assert with_gaps(frame["single"]) == [0.1, None, None]
    assert with_gaps(frame["price"]) == [1.234, None, 2]
    assert frame["day"].tolist() == frame["zoned"].tolist() == days.tolist()
    assert list(frame["grade"].cat.categories) == ["high", "middle", "low"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ARFF.replace("?,NA", "?,oval").encode(), "Line 10 .* does not declare"),
        (ARFF.partition("1,'100")[0].encode(), "no rows"),
        (xlsx({"Data": xlsx_rows(TABLE)})[:300], "damaged"),
        (xlsx({"Data": ""}), "empty"),
        (xlsx({"Data": xlsx_rows([["Log"], [], HEADER])}), "no rows"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "does not hold a table"),
        (SAILING.to_parquet()[:-20], "damaged"),
        (PLAIN_PARQUET.replace(b"oval", b"ov\xffl"), "damaged"),
        (PLAIN_PARQUET.replace(b"shape", b"sh\xffpe"), "damaged"),
        (parquet(a=[[1], [2]], b=[1, 2]), "“a” holds lists"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "does not hold a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(TableError, match=cause):
        read_table(content)


def test_an_excel_97_workbook_is_read_with_its_dates():
    """The file, written by xlwt, has a title row and a column of cells formatted as dates."""
    days = [f"2024-01-{day:02}" for day in range(1, len(ROWS) + 1)]
    rows = [["日付", *HEADER], *([day, *row] for day, row in zip(days, ROWS, strict=True))]
    table = read_table(Path(__file__).with_name("sailing.xls").read_bytes())
    assert_frame_equal(table.frame, read_table(delimited(rows).encode()).frame)
    assert table.frame["wind"].tolist() == SAILING["wind"].tolist()


PANDAS_TYPES = pd.DataFrame(
    {
        "month": pd.PeriodIndex(["2021-03", None, "2021-01", "2022-02"], freq="M"),
        "band": pd.cut([25, 5, np.nan, 15], [0, 9, 20, 100]),
        "took": pd.to_timedelta(["20min", "26:00:00.5", None, "-1h"]),
        "result": ["pass", "fail", "pass", "fail"],
    }
)


@pytest.mark.parametrize(
    "read",
    [
        table_from_frame,
        lambda frame: read_table(frame.astype({"band": "interval[float64, right]"}).to_parquet()),
        lambda frame: read_table(frame.to_csv(index=False).encode()),
    ],
    ids=["frame", "parquet", "csv"],
)
def test_periods_are_dates_intervals_are_in_order_and_durations_are_seconds(read):
    frame = read(PANDAS_TYPES).frame
    assert with_gaps(frame["month"]) == with_gaps(
        pd.to_datetime(["2021-03-01", None, "2021-01-01", "2022-02-01"])
    )
    assert [label.replace(".0", "") for label in frame["band"].cat.categories] == [
        "(0, 9]",
        "(9, 20]",
        "(20, 100]",
    ]
    assert frame["band"].cat.codes.tolist() == [2, 0, -1, 1]
    assert with_gaps(frame["took"]) == [1200, 93_600.5, None, -3600]


def test_a_workbooks_durations_are_seconds():
    rows = xlsx_rows([["took", "late"], [0.25, "no"], [1.5, "yes"], [0.25, "no"]])
    styles = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/></cellXfs></styleSheet>'
    content = xlsx({"Data": re.sub(r'(r="A[2-4]")', r'\1 s="1"', rows)}, parts={"xl/styles.xml": styles})
    assert read_table(content).X["took"].tolist() == [21_600, 129_600, 21_600]


def test_a_named_index_comes_first_and_is_not_the_target():
    table = read_table(SAILING.set_axis(pd.Index(list("aabbccdd"), name="boat")).to_parquet())
    assert (table.layout.names, table.target) == (("boat", *HEADER), "sails")


def test_every_kind_of_workbook_tells_its_date_system():
    xls = Path(__file__).with_name("sailing.xls").read_bytes()
    as_1904 = read_table(xls.replace(b"\x22\0\x02\0\0\0", b"\x22\0\x02\0\x01\0"))
    assert (read_table(xls).layout.date_system, as_1904.layout.date_system) == (1900, 1904)
    # The workbook library, which reads the same record, moves the formatted dates by 1,462 days.
    assert as_1904.frame["日付"][0] == pd.Timestamp("2028-01-02")
    settings = '<table:null-date table:date-value="1904-01-01"/>'
    assert read_table(ods(settings + ods_rows(TABLE))).layout.date_system == 1904
