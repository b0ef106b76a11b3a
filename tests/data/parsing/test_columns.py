import unicodedata

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pydantic import TypeAdapter

from data.sample_files import column_file, delimited, read_column, read_text, with_gaps
from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions
from treetutor.data.reader import edited_table, read_table, table_from_frame
from treetutor.data.table import Column


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["Sunny", "Overcast", "Sunny", "Rain"], ["Sunny", "Overcast", "Rain"]),
        (["yes", "Yes", "YES", "Yes", "no", "No."], ["Yes", "no"]),
        (["Y", "y", "N", "n"], ["Y", "N"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AB", "Ab", "aB", "ab"], ["AB", "Ab", "aB", "ab"]),
        (["A", "a", "B"], ["A", "a", "B"]),
        ([unicodedata.normalize("NFD", "맑음"), "맑음", "비"], ["맑음", "비"]),
        (["ソロ", "ｿﾛ", "AB", "ＡＢ"], ["ソロ", "AB"]),
        (["New York", "New  York", "New\xa0York"], ["New York"]),
        (["None", "NA", "Some", "?", "#N/A"], ["None", "NA", "Some"]),
        (["+", "-"], ["+", "-"]),
    ],
)
def test_labels_and_their_order(cells, labels):
    assert list(read_column(cells * 2).cat.categories) == labels


def test_label_decisions_can_be_overridden():
    assert read_column(["Yes", "yes"], merge_labels=False).tolist() == ["Yes", "yes"]
    assert read_column(["Aa", "aa"], merge_labels=True).tolist() == ["Aa", "Aa"]
    assert with_gaps(read_column(["None", "Some"], markers_are_gaps=True)) == [None, "Some"]
    assert read_column(["?", "Some"], markers_are_gaps=False).tolist() == ["?", "Some"]
    assert list(read_column(["a", "b", "c"], order=("c", "z")).cat.categories) == ["c", "z", "a", "b"]


def test_na_among_words_is_a_gap_where_the_numbers_use_it_but_not_among_codes():
    frame = read_text("sex,region,mass,c\nmale,EU,3,p\nNA,NA,NA,q\nfemale,APAC,4,p\nmale,EU,5,q\n").frame
    assert with_gaps(frame.iloc[1]) == [None, "NA", None, "q"]


def read_target(cells, **options):
    return read_table(column_file(cells), "value", options=ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["1", "-1", "1.0", "+1"], ["-1", "1"]),
        (["10", "2", "1"] * 2, ["1", "2", "10"]),
        (["0.0", "1.0"], ["0", "1"]),
    ],
)
def test_few_whole_numbers_are_classes(cells, classes):
    assert list(read_target(cells).y.cat.categories) == classes


@pytest.mark.parametrize("values", [[1160, 1200, 1280, 1450, 2000], [0.5, 1.5] * 5, list(range(30)) * 9])
def test_other_numbers_are_regression(values):
    table = read_target(values)
    assert (table.task, table.y.tolist()) == ("numbers", values)


def test_na_is_no_class_except_among_codes():
    assert read_target(["yes", "NA", "no"]).y.tolist() == ["yes", "no"]
    assert read_target(["EU", "NA", "APAC"]).y.tolist() == ["EU", "NA", "APAC"]


def test_the_task_can_be_overridden():
    assert read_target([0, 1, 0, 1], task="numbers").y.tolist() == [0, 1, 0, 1]
    assert read_target([1.5, 2.5, 3.5], task="classes").y.tolist() == ["1.5", "2.5", "3.5"]


def test_rows_without_a_target_are_left_out_and_counted():
    table = read_text("a,b,c\nx,1,p\nz,see below,\ny,3,q\nw,4,?\nx,5,p\n")
    assert table.frame.to_numpy().tolist() == [["x", 1, "p"], ["y", 3, "q"], ["x", 5, "p"]]
    assert list(table.frame["a"].cat.categories) == ["x", "y"]
    assert any("2 rows" in note for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "target", "cause"),
    [
        (["x", "y"], "nothing", "no column “nothing”"),
        (["", "?"], "value", "empty in every row"),
        (["2024-01-05", "2024-01-06"], "value", "holds dates"),
        ([f"remark {n}" for n in range(101)], "value", "100 classes"),
    ],
)
def test_an_unusable_target_leaves_the_columns_to_choose_from(cells, target, cause):
    with pytest.raises(TableError, match=cause) as refusal:
        read_table(column_file(cells), target)
    assert refusal.value.layout.names == ("other", "value", "class")


def first_column_table(name, cells, options=None):
    rows = [[cell, "uv"[row % 3 == 0], "pq"[row % 2]] for row, cell in enumerate(cells)]
    return read_table(delimited([[name, "other", "class"], *rows]).encode(), options=options)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Day", [f"D{n}" for n in range(1, 15)]),
        ("Day", range(1, 15)),
        *((name, range(1, 11)) for name in ("编号", "RID", "Tid", "번호", "No.", "")),
        ("", [7, 93, 15, 40, 2, 66]),
        ("customerId", [1007, 2093, 1515, 4040, 2222, 9066]),
        ("comment", [f"said {n % 27} things" for n in range(30)]),
    ],
)
def test_identifiers_and_free_text_are_set_aside_and_can_be_put_back(name, cells):
    table = first_column_table(name, cells)
    name = table.columns[0].name
    assert list(table.X.columns) == ["other"]
    assert any(f"“{name}” is not used" in note for note in table.notes)
    assert list(first_column_table(name, cells, ReadOptions().with_column(name, used=True)).X) == [
        name,
        "other",
    ]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x1", range(1, 11)),
        ("hours", range(1, 11)),
        ("year", range(2001, 2021)),
        ("paid", [125, 100, 70, 120, 95, 60]),
        ("position", [n / 4 for n in range(50)]),
        ("day", pd.date_range("2024-01-01", periods=20).strftime("%Y-%m-%d")),
        ("shop id", [1, 2, 3] * 5),
    ],
)
def test_distinct_measurements_are_no_identifiers(name, cells):
    assert list(first_column_table(name, cells).X.columns) == [name, "other"]


def test_a_count_is_used_when_it_is_the_only_attribute():
    assert list(read_text(delimited([["step", "y"], *([n, "pq"[n % 2]] for n in range(10))])).X) == ["step"]


@pytest.mark.parametrize(
    ("cells", "warned"),
    [
        (["in", "out"] * 6, True),
        ([n % 2 * 50 + n for n in range(12)], True),
        (["in", "in", "out"] * 4, False),
        (range(12), False),
    ],
)
def test_an_attribute_that_gives_the_target_away_is_pointed_out(cells, warned):
    assert (
        any("“value” alone predicts the target" in note for note in read_table(column_file(cells)).notes)
        == warned
    )


def test_options_and_column_records_survive_json():
    options = (
        ReadOptions(separator=",").with_column("value", order=("b", "a")).with_column("other", used=False)
    )
    columns = read_table(column_file(["a", "b", "?"]), options=options).columns
    for kind, record in ((ReadOptions, options), (tuple[Column, ...], columns)):
        adapter = TypeAdapter(kind)
        assert {adapter.validate_json(adapter.dump_json(record))} == {record}


def test_an_edit_changes_only_what_was_edited():
    table = read_text(
        "id,sky,wind,day,y\n1,fog,3,2024-01-05,1\n2,sun,5,2024-01-06,0\n3,fog,4,2024-01-09,1\n4,sun,3,,0\n"
    )
    unchanged = edited_table(table, table.frame)
    assert_frame_equal(unchanged.frame, table.frame)
    assert unchanged.columns == table.columns

    frame = table.frame.astype({"sky": object, "y": object})
    frame.loc[0, ["id", "sky", "wind"]] = [2, "snow", 9.5]
    frame.loc[1, "y"] = None
    edited = edited_table(table, frame)
    assert edited.X[["sky", "wind"]].to_numpy().tolist() == [["snow", 9.5], ["fog", 4], ["sun", 3]]
    assert list(edited.X["sky"].cat.categories) == ["fog", "sun", "snow"]
    assert list(edited.X) == ["sky", "wind", "day"]
    assert edited.y.tolist() == ["1", "1", "0"]


def test_a_data_frame_is_read_by_the_same_rules():
    table = table_from_frame(
        pd.DataFrame({"n": [1, None, "3"], "flag": [True, False, True], 7: [0.0, 1.0, 0.0]})
    )
    assert [with_gaps(table.frame[name]) for name in ("n", "flag", "7")] == [
        [1, None, 3],
        ["True", "False", "True"],
        ["0", "1", "0"],
    ]
