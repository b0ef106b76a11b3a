"""ARFF as Weka's ArffLoader reads it."""

import pandas as pd
import pytest

from data.sample_files import read_text, with_gaps
from treetutor.data.errors import TableError

HEAD = """@relation r
@attribute depth numeric
@attribute shade {some 'a lot',}
@attribute frogs {y, n}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,some,n\n?,'a lot',y",
        "1.5\tsome\tn\n?\t'a lot'\ty",
        '1.5 some  n\n ? "a lot" y',
        "1.5,some,n,\n?, 'a lot' ,y,% seen twice",
        ",1.5,,some,n\n,'a lot',y",
        "1.5,some,n,{1}\n?,'a lot',y {1.0}",
        "{0 1.5, 2 n}\n{0,?\t1 'a lot',}, {1}",
    ],
)
def test_commas_spaces_and_tabs_all_separate_values(rows):
    frame = read_text(HEAD + rows).frame
    assert [with_gaps(row) for row in frame.to_numpy()] == [[1.5, "some", "n"], [None, "a lot", "y"]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,some,y,{2}", "Line 7 .* weight 2"),
        ("{0 1}, {0.5}", "Line 7 .* weight 0.5"),
        ("1 some", "Line 7 .* one value for each"),
        ("1 some y n", "Line 7 .* one value for each"),
        ("{0 1, 2}", "Line 7 .* pairs"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(row, cause):
    with pytest.raises(TableError, match=cause):
        read_text(f"{HEAD}2,some,n\n{row}\n")


@pytest.mark.parametrize(
    ("declared", "written", "moment"),
    [
        ('"dd/MM/yyyy"', "01/03/2022", "2022-03-01"),
        ("MM/dd/yyyy", "01/03/2022", "2022-01-03"),
        ("ddMMyyyy", "01032022", "2022-03-01"),
        ("'d MMM yy h:mm a'", "'1 Mar 65 2:30 PM'", "1965-03-01 14:30"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2022-03-01T09:00:00.250+0900", "2022-03-01 00:00:00.25"),
        ("'yyyy-MM-dd\\'T\\'HH'", "2022-03-01T09", "2022-03-01 09:00"),
        ("", "2022-03-01T09:10:11", "2022-03-01 09:10:11"),
        ("yyyy-mm-dd", "2022-03-01", "2022-03-01"),
    ],
)
def test_dates_follow_their_declared_format(declared, written, moment):
    text = f"@relation r\n@attribute seen date {declared}\n@attribute c {{p,q}}\n@data\n{written},p\n?,q\n"
    assert with_gaps(read_text(text).frame["seen"]) == [pd.Timestamp(moment), None]


def test_a_sparse_row_omits_the_first_string_and_the_first_day_of_1970():
    head = "@relation r\n@attribute s string\n@attribute d date yyyy-MM-dd\n@attribute c {p,q}\n@data\n"
    table = read_text(head + "{2 q}\n{0 oak, 1 2022-03-01}\n{0 0}\n")
    assert table.frame["s"].tolist() == ["oak", "oak", "0"]
    assert table.frame["d"].dt.year.tolist() == [1970, 2022, 1970]
    assert any("omit “s”" in note for note in table.notes)
