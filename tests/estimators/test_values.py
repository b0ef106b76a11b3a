"""A value means the same at fit and at predict, whatever type it comes in."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from export.samples import play_tennis
from treetutor import (
    C45Classifier,
    CARTClassifier,
    ID3Classifier,
    RandomForestClassifier,
    load_model,
    read_table,
)
from treetutor.data.reader import read_like
from treetutor.export.predictions import predictions_for, unseen_notes

RNG = np.random.default_rng(0)
AMOUNTS = pd.Series(RNG.permutation(900)[:120] + 1)
TRUTHS = AMOUNTS > 450
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(AMOUNTS, "D")
CLASSES = np.where(TRUTHS, "high", "low")

# Within a group, every column holds the same values.
SAME_VALUES = {
    "truths": [
        TRUTHS,
        TRUTHS.astype(int),
        TRUTHS.astype(float),
        TRUTHS.astype("boolean"),
        TRUTHS.astype(object),
        TRUTHS.astype("category"),
        TRUTHS.astype(str),
        TRUTHS.astype(str).str.upper(),
    ],
    "numbers": [
        AMOUNTS,
        AMOUNTS.astype("Int64"),
        AMOUNTS.astype("int64[pyarrow]"),
        AMOUNTS.astype(object),
        AMOUNTS.astype(str),
        AMOUNTS.map(" {:.1f}".format),
    ],
    "thousands": [AMOUNTS * 100, (AMOUNTS * 100).map("${:,}".format)],
    "percentages": [AMOUNTS / 1000, (AMOUNTS / 10).map("{}%".format)],
    "dates": [
        DAYS,
        DAYS.dt.date,
        DAYS.dt.tz_localize("UTC"),
        DAYS.dt.to_period("D"),
        DAYS.astype("date32[pyarrow]"),
        DAYS.astype(str),
        DAYS.dt.strftime("%d/%m/%Y"),
    ],
    "durations": [
        pd.to_timedelta(AMOUNTS, "min"),
        pd.to_timedelta(AMOUNTS, "min").astype("timedelta64[ms]"),
        pd.to_timedelta(AMOUNTS, "min").astype(object),
        AMOUNTS * 60,
    ],
}


@pytest.mark.parametrize("group", SAME_VALUES)
def test_any_spelling_predicts_new_rows_in_any_other(group, tmp_path):
    """Only a threshold can be right on new amounts. The rows nearest to it always train."""
    is_nearest = (AMOUNTS - 450.5).abs() < 30
    trains = is_nearest | (AMOUNTS.index < 60)
    for learned in SAME_VALUES[group]:
        fitted = ID3Classifier().fit(learned[trains].to_frame("x"), CLASSES[trains])
        fitted.save(tmp_path / "model.json")
        for model in (fitted, load_model(tmp_path / "model.json")):
            for given in SAME_VALUES[group]:
                assert model.score(given[~trains].to_frame("x"), CLASSES[~trains]) == 1, (learned, given)


@pytest.mark.parametrize("marker", ["?", "NA", "", "-"])
@pytest.mark.parametrize("dtype", [str, object])
def test_a_marker_among_numbers_is_a_missing_value(marker, dtype):
    marked, missing = (
        AMOUNTS.astype(object).mask(AMOUNTS.index == 3, marker),
        AMOUNTS.mask(AMOUNTS.index == 3),
    )
    X, plain = marked.astype(dtype).to_frame("x"), missing.to_frame("x")
    model, wanted = C45Classifier().fit(X, CLASSES), C45Classifier().fit(plain, CLASSES)
    assert model.export() == wanted.export()
    assert wanted.predict_proba(X).tolist() == wanted.predict_proba(plain).tolist()
    assert X["x"][3] == marker


def test_a_table_from_the_reader_and_one_from_pandas_agree():
    codes = np.where(TRUTHS, "00501", "10001")
    for cells in (np.where(TRUTHS, "TRUE", "FALSE"), codes, np.where(TRUTHS, "Yes", "No")):
        content = pd.DataFrame({"x": cells, "y": CLASSES}).to_csv(index=False).encode()
        ours, theirs = read_table(content).X, pd.read_csv(io.BytesIO(content))[["x"]]
        assert CARTClassifier().fit(ours, CLASSES).score(theirs, CLASSES) == 1
        assert CARTClassifier().fit(theirs, CLASSES).score(ours, CLASSES) == 1


def test_capitals_and_padding_make_no_new_category_unless_they_tell_labels_apart():
    X, y = play_tennis()
    assert ID3Classifier().fit(X, y).score(X.map(lambda cell: f" {cell.upper()}"), y) == 1
    genes = ID3Classifier().fit([["AA"], ["Aa"], ["aa"], ["aa"]], list("pqrr"))
    assert genes.predict([["Aa"], ["aA"]]).tolist() == ["q", "r"]


def test_digits_that_are_declared_as_categories_stay_so():
    model = ID3Classifier().fit(pd.DataFrame({"x": pd.Categorical(list("1231"))}), list("pqrp"))
    assert model.tree_.attribute(0).levels == ("1", "2", "3")
    assert model.predict(pd.DataFrame({"x": [3.0, 1.0]})).tolist() == ["r", "p"]


@pytest.mark.parametrize("kind", [CARTClassifier, RandomForestClassifier])
@pytest.mark.parametrize("make", [pl.from_pandas, pa.Table.from_pandas, pa.RecordBatch.from_pandas])
def test_frames_of_polars_and_pyarrow_are_matched_by_name(kind, make):
    X = pd.DataFrame({"noise": RNG.random(120), "amount": AMOUNTS, "day": DAYS.dt.date, "truth": TRUTHS})
    X["word"] = pd.Categorical(CLASSES)
    for model in (kind().fit(make(X), pl.Series(CLASSES)), kind().fit(X, CLASSES)):
        assert model.feature_names_in_.tolist() == list(X)
        assert model.score(make(X.iloc[:, ::-1]), CLASSES) == 1
        with pytest.raises(ValueError, match="no column “amount”"):
            model.predict(make(X.rename(columns={"amount": "other"})))


def test_columns_named_as_an_arrays_are_matched_by_name_after_saving(tmp_path):
    X = pd.DataFrame({"x0": AMOUNTS, "x1": 900 - AMOUNTS})
    for rows in (X.to_numpy(), X):
        CARTClassifier().fit(rows, CLASSES).save(tmp_path / "model.json")
        assert load_model(tmp_path / "model.json").score(X[["x1", "x0"]], CLASSES) == 1
    with pytest.raises(ValueError, match="no column “x0”"):
        load_model(tmp_path / "model.json").predict(X.rename(columns={"x0": "z"}))


@pytest.mark.parametrize(
    ("learned", "given"),
    [
        (pd.Series(CLASSES), pd.Series(CLASSES).map({"high": "높음", "low": "낮음"})),
        (pd.Series(CLASSES), TRUTHS.astype(int)[:1]),
        (TRUTHS, pd.Series(["yes"])),
        (TRUTHS, AMOUNTS + 1),
        (AMOUNTS, pd.Series(CLASSES)),
        (AMOUNTS, DAYS),
        (DAYS, AMOUNTS),
        (DAYS, pd.Series(["01/02/2021"])),
    ],
    ids=range(8),
)
def test_a_column_with_nothing_in_common_with_the_one_learned_is_named(learned, given):
    model = CARTClassifier().fit(learned.to_frame("weather"), CLASSES)
    with pytest.raises(ValueError, match="“weather”"):
        model.predict(given.to_frame("weather"))


def test_new_categories_that_can_come_by_chance_are_missing_values():
    X, y = play_tennis()
    X["name"] = [f"day {letter}" for letter in "abcdefghijklmn"]
    model = CARTClassifier().fit(X[:9], y[:9])
    assert model.predict_proba(X[9:]).tolist() == model.predict_proba(X[9:].assign(name=None)).tolist()
    one_row = X[:1].assign(Outlook="Fog")
    assert model.predict_proba(one_row).tolist() == model.predict_proba(one_row.assign(Outlook=None)).tolist()


def test_a_slip_among_numbers_is_named_at_fit():
    X = AMOUNTS.astype(str).mask(AMOUNTS.index == 4, "3O").to_frame("price")
    with pytest.raises(ValueError, match=r"“3O” \(column “price”, row 5\).*astype\('category'\)"):
        CARTClassifier().fit(X, CLASSES)


def test_durations_held_as_text_are_seconds_too():
    durations = pd.to_timedelta(AMOUNTS, "min").to_frame("x")
    model = ID3Classifier().fit(durations.astype(str), CLASSES)
    assert model.tree_.n_leaves == 2
    assert model.score(durations, CLASSES) == model.score(durations.astype(str), CLASSES) == 1


def test_a_file_to_predict_on_is_held_to_the_same_rules():
    table = read_table(b"windy,trip\nTRUE,stay\nFALSE,sail\nTRUE,stay\n")
    tree = ID3Classifier().fit(table.X, table.y).tree_
    digits = read_like(b"windy,day\n0,a\n1,b\n", table.columns, None)
    assert predictions_for(tree, digits).iloc[:, 0].tolist() == ["sail", "stay"]
    assert unseen_notes(tree.schema, digits) == []
    with pytest.raises(ValueError, match="“windy” has none of the values"):
        predictions_for(tree, read_like(b"windy,day\nno,a\nyes,b\n", table.columns, None))
