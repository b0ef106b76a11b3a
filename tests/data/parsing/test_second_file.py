import csv
import io

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from data.sample_files import ROWS, delimited, read_text, with_gaps
from treetutor.data.errors import AmbiguousTableError, TableError
from treetutor.data.reader import read_like, read_table
from treetutor.data.writing import spreadsheet_csv

TRAINING = """id;seats;gene;queue;net_price;day;ok
1;1;AA;None;1,5 €;25/01/2024;Yes
2;2;Aa;Long;2,25 €;03/02/2024;no
3;more;aa;?;?;04/02/2024;yes
4;1;AA;Long;4 €;05/02/2024;Yes
5;2;aa;None;4 €;06/02/2024;no
"""
HEADER = "seats;gene;queue;net_price;day\n"


def read_second(text, training=TRAINING, options=None):
    table = read_text(training)
    return read_like(text.encode(), table.columns, table.target, options=options)


def test_the_training_file_reads_back_the_same():
    assert_frame_equal(read_second(TRAINING).iloc[:, 1:], read_text(TRAINING).frame.iloc[:, 1:])


def test_columns_are_read_as_the_training_files_were():
    frame = read_second("Day;Net price;note;queue;gene;seats;ok\n01/02/2024;1,234;007;none;aa;1.0;YES\n")
    assert frame.iloc[0].to_dict() == {
        "day": pd.Timestamp("2024-02-01"),
        "net_price": 1.234,
        "note": "007",
        "queue": "None",
        "gene": "aa",
        "seats": "1",
        "ok": "Yes",
    }
    assert list(frame["seats"].cat.categories) == ["1", "2", "more"]


def test_the_second_files_own_spelling_counts_first():
    frame = read_second(
        "seats,gene,queue,net_price,day\n1,AA,Long,1.234,01/02/2024\n2,AA,Long,3,01/20/2024\n"
    )
    assert frame["net_price"].tolist() == [1.234, 3]
    assert frame["day"][0] == pd.Timestamp("2024-01-02")


def test_no_row_is_dropped_and_new_labels_are_kept():
    frame = read_second(HEADER.replace("\n", ";ok\n") + "9;AA;?;NA;;\n;;;;;\n1;aA;Short;2;;no\n")
    assert [with_gaps(row) for row in frame.to_numpy()] == [
        ["9", "AA", None, None, None, None],
        [None] * 6,
        ["1", "aA", "Short", 2, None, "no"],
    ]


def test_one_attribute_column_is_enough():
    training = "size,y\n1.5,p\n2.5,q\n"
    assert with_gaps(read_second("size\n3\n\n4.5\n", training)["size"]) == [3, None, 4.5]
    assert read_second("size\n3,5\n4,5\n", training)["size"].tolist() == [3.5, 4.5]
    assert read_second("home town\nNew York\nSan Jose\n", "home town,y\nRome,p\nRome,q\n").shape == (2, 1)


def test_files_without_headers_match_by_position():
    frame = read_second(delimited([ROWS[1][:3]]), delimited(ROWS))
    assert frame.to_numpy().tolist() == [ROWS[1][:3]]


def test_a_missing_column_is_named():
    with pytest.raises(TableError, match="no column “gene” and “day”"):
        read_second("seats;queue;net_price\n1;Long;2\n")


def test_another_currency_is_refused():
    with pytest.raises(TableError, match=r"the unit “\$”"):
        read_second(HEADER + "1;AA;Long;$2;\n")


def test_a_word_in_a_number_column_is_asked_about():
    text = HEADER + "1;AA;Long;cheap;\n"
    with pytest.raises(AmbiguousTableError, match=r"“cheap” .*line 2") as question:
        read_second(text)
    (options,) = question.value.choices.values()
    assert with_gaps(read_second(text, options=options)["net_price"]) == [None]


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_a_download_keeps_text_text_and_numbers_numbers(dtype):
    texts = ["=1+1", "@SUM(A1)", "-2+3", "+cmd", "-1", '맑음, "비"', None]
    numbers = [-1.5, -2.0, 1.0000000000000002, 1e22, 0, 10, None]
    content = spreadsheet_csv(pd.DataFrame({"=name": pd.Series(texts, dtype=dtype), "수": numbers}))
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(zip(*csv.reader(io.StringIO(content.decode("utf-8-sig"))), strict=True)) == [
        ("'=name", "'=1+1", "'@SUM(A1)", "'-2+3", "'+cmd", "-1", '맑음, "비"', ""),
        ("수", "-1.5", "-2", "1.0000000000000002", "1e+22", "0", "10", ""),
    ]


def under_two_rows(upper, lower):
    rows = [f"{'东西'[n % 2]},{'高中低'[n % 3]},{20 + n},{n % 7},{'是否'[n % 4 > 0]}" for n in range(30)]
    table = read_table("\n".join([upper, lower, *rows]).encode())
    return lambda text: read_like(text.encode(), table.columns, table.target)


@pytest.mark.parametrize("header", ["地区,学历,年龄,期数", "客户 地区,学历,贷款 年龄,期数"])
def test_a_joined_name_is_found_by_its_lowest_heading(header):
    read = under_two_rows("客户,,贷款,,违约", "地区,学历,年龄,期数,")
    assert read(f"{header}\n西,低,41,6").to_dict("records") == [
        {"客户 地区": "西", "客户 学历": "低", "贷款 年龄": 41, "贷款 期数": 6}
    ]


def test_a_lowest_heading_that_two_columns_share_matches_neither():
    read = under_two_rows("客户,,担保人,,违约", "地区,等级,年龄,等级,")
    with pytest.raises(TableError, match="no column “客户 等级”,"):
        read("地区,等级,年龄,担保人 等级\n西,低,41,6")


def test_the_last_word_of_a_plain_name_is_not_that_name():
    table = read_table(b"father age,sails\n50,yes\n61,no\n55,yes")
    with pytest.raises(TableError, match="no column “father age”"):
        read_like(b"age\n20", table.columns, table.target)
