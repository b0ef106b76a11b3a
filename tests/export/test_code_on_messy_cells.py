"""On cells as people write them, exported code agrees with the app or gives no answer."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from export.samples import answers_of, function_in
from treetutor import read_table
from treetutor.data.encoded import encode
from treetutor.data.options import ReadOptions
from treetutor.data.reader import read_like
from treetutor.data.writing import spreadsheet_csv
from treetutor.export.formats import export
from treetutor.export.model import Model
from treetutor.export.predictions import predictions_for
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn

SPELLINGS = {
    "amount": [str, "${:,}".format],
    "day": ["{:%Y-%m-%d}".format, "{:%Y/%m/%d}".format, "{:%Y-%m-%dT%H:%M}".format],
    "member": [str, lambda truth: str(truth).upper(), lambda truth: str(int(truth))],
    "town": [str, str.upper, " {} ".format, "{}.".format, lambda town: "?"],
}
SETTINGS = [Settings("id3"), Settings("c45"), Settings("cart"), Settings("c50"), Settings("c50", rules=True)]


def customers(seed, messy=(), n_rows=90):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "amount": rng.integers(5, 3000, n_rows),
            "day": pd.Timestamp("2023-01-13") + pd.to_timedelta(rng.integers(0, 400, n_rows), "D"),
            "member": rng.random(n_rows) < 0.5,
            "town": rng.choice(["Seoul", "Busan", "Ulsan"], n_rows),
        }
    )
    points = [rows.amount > 900, rows.day > "2023-08-01", rows.member, rows.town == "Busan"]
    rows["risk"] = np.where(np.sum(points, axis=0) >= 2, "good", "bad")
    for name, ways in SPELLINGS.items():
        picks = rng.integers(0, len(ways) if name in messy else 1, n_rows)
        rows[name] = [ways[pick](cell) for pick, cell in zip(picks, rows[name], strict=True)]
    return rows.to_csv(index=False).encode()


def model_of(content, settings, options=None):
    table = read_table(content, options=options)
    return Model.of(learn(encode(table.X, table.y), settings), table), table


def in_the_app(model, content):
    frame = read_like(content, model.columns_to_read, None)
    return predictions_for(model.predictor, frame).iloc[:, 0].tolist()


def as_text(content, **options):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, **options)


def python_answers(model, rows):
    predict, answers = function_in(export(model, "python")), []
    for row in rows.to_dict("records"):
        try:
            answers.append(predict(row))
        except ValueError:
            answers.append(None)
    return answers


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("messy", SPELLINGS)
def test_code_never_gives_another_answer_than_the_app(settings, messy):
    model, _ = model_of(customers(0), settings)
    content = customers(1, [messy])
    wanted, rows = in_the_app(model, content), as_text(content)
    from_python = python_answers(model, rows)
    for answers in (from_python, answers_of(export(model, "sql"), rows)):
        assert any(answers)
        assert [answer or right for answer, right in zip(answers, wanted, strict=True)] == wanted
    assert (None in from_python) == (messy in ("amount", "day"))


@pytest.mark.parametrize("settings", SETTINGS)
def test_code_answers_every_row_of_the_cleaned_table(settings):
    content = customers(2, ["amount"]).replace(b"True", b"TRUE").replace(b"False", b"FALSE")
    model, table = model_of(content, settings)
    cleaned, wanted = spreadsheet_csv(table.frame), in_the_app(model, content)
    for rows in (as_text(cleaned), pd.read_csv(io.BytesIO(cleaned))):
        assert python_answers(model, rows) == wanted
        assert answers_of(export(model, "sql"), rows) == wanted


def test_a_label_is_known_behind_the_apostrophe_that_keeps_a_spreadsheet_from_running_it():
    model, table = model_of(b"town,risk\n-east,bad\nSeoul,good\nSeoul,good\n", Settings("cart"))
    cleaned = spreadsheet_csv(table.frame)
    assert b"'-east" in cleaned
    assert python_answers(model, as_text(cleaned)) == in_the_app(model, cleaned) == ["bad", "good", "good"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [("amount", "$1,200"), ("amount", "77%"), ("amount", "1_000"), ("day", "06/03/2023"), ("day", 45000)],
)
def test_a_cell_that_cannot_be_read_is_named_by_python_and_null_in_sql(name, cell):
    model, _ = model_of(customers(0), Settings("cart"))
    rows = as_text(customers(1))[:1].assign(**{name: cell})
    with pytest.raises(ValueError, match=f"in the column '{name}'") as raised:
        function_in(export(model, "python"))(rows.iloc[0])
    assert str(cell) in str(raised.value)
    assert answers_of(export(model, "sql"), rows) == [None]


def test_a_point_is_not_taken_for_the_decimal_mark_of_a_column_that_had_commas():
    model, _ = model_of(b"price;band\n2,5;low\n1.200;high\n3.400,5;high\n", Settings("cart"))
    text, numbers = pd.DataFrame({"price": ["1.200"]}), pd.DataFrame({"price": [1.234, 1200]})
    assert python_answers(model, text) == answers_of(export(model, "sql"), text) == [None]
    assert python_answers(model, numbers) == answers_of(export(model, "sql"), numbers) == ["low", "high"]


@pytest.mark.parametrize(("merge", "answer"), [(True, "sail"), (False, "stay")])
def test_python_merges_capitals_only_if_the_reader_did(merge, answer):
    content = b"wind,trip\nCalm,sail\nGusty,stay\nGusty,stay\n"
    model, _ = model_of(content, Settings("cart"), ReadOptions(merge_labels=merge))
    second = b"wind,day\nCALM,1\nGusty,2\n"
    assert python_answers(model, as_text(second)) == in_the_app(model, second) == [answer, "stay"]


def test_the_python_file_runs_on_the_standard_library_alone(tmp_path):
    model, _ = model_of(customers(0), Settings("id3"))
    row = {"amount": "2500", "day": "2024-01-05", "member": None, "town": "BUSAN"}
    (tmp_path / "tree.py").write_text(f"{export(model, 'python')}\nprint(predict({row!r}))", "utf-8")
    assert subprocess.check_output([sys.executable, "-I", "-S", tmp_path / "tree.py"]).strip() == b"good"
