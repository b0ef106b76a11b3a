"""The command line, as a user would type it."""

import io
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

from export.samples import play_tennis
from treetutor.export.formats import FORMATS
from treetutor.growing.settings import Settings
from treetutor.pruning.settings import Pruning
from treetutor_app.cli import launch, main
from treetutor_app.cli.options import TreeOptions


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = play_tennis()
    days = pd.Series([f"D{day}" for day in range(1, 15)], name="Day")
    pd.concat([days, X, y], axis=1).to_csv("tennis.csv", index=False)
    (tmp_path / "korean.csv").write_bytes(
        "날씨,[b]운동[/b]\n맑음,=1+1\n비,아니오\n맑음,=1+1\n비,아니오\n".encode("cp949")
    )
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        found = main(command.split())
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


def read_csv(text):
    return pd.read_csv(io.BytesIO(text.encode()), encoding="utf-8-sig")


def test_without_a_command_the_app_starts_on_localhost(run, monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "serve", lambda *arguments: calls.append(arguments))
    run("")
    run("--host 127.0.0.1 --port 9000 --no-browser --max-upload-mb 5 --lessons . --memory-mb 900")
    run("inspect tennis.csv")
    assert calls == [("localhost", None, True, 200, None, None), ("127.0.0.1", 9000, False, 5, Path(), 900)]


def test_inspect_shows_each_columns_use(run):
    lines = [" ".join(line.split()) for line in run("inspect tennis.csv --ignore Wind").out.splitlines()]
    assert lines[0] == "tennis.csv: 14 rows, 6 columns"
    assert "Wind category not used 0 Weak (8) and Strong (6)" in lines
    assert "Play category target 0 No (5) and Yes (9)" in lines


def test_grow_prints_the_books_tree_with_notes_and_scores_apart(run):
    out, err = run("grow tennis.csv --algorithm id3")
    assert "Outlook = Overcast → Yes  (4 rows" in out
    assert "5 leaves, depth 2" in out
    assert "“Day” is not used" in err
    assert "100.0% on 14 training rows" in err
    assert "validation rows (10-fold" in err
    assert "Accuracy" not in run("grow tennis.csv --score-folds 0").err


def test_a_larger_table_is_scored_only_on_request(run, folder):
    (folder / "larger.csv").write_text("x,y\n" + "p,a\nq,b\n" * 400)
    assert "add `--score-folds 10`" in run("grow larger.csv").err
    assert "100.0% on validation rows (2-fold" in run("grow larger.csv --score-folds 2").err


def test_the_held_out_score_is_measured_on_other_rows(run):
    """A day that is left out meets an empty branch, which says Yes. That suits 9 of the 14."""
    assert (
        "100.0% on 14 training rows; 64.3% on validation rows"
        in run("grow tennis.csv --use Day --score-folds 14").err
    )


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("--algorithm cart", "Outlook in {Sunny, Rain}"),
        ("--use Day --criterion gain_ratio", "Day = D14"),
        ("--ignore Outlook --max-depth 1", "[1] Humidity"),
        ("--target Wind", "[0] Wind"),
        ("--min-gain 0.25", "1 leaf"),
        ("--algorithm cart --cp 1", "1 leaf"),
        ("--header 0 --separator , --encoding utf-8", "15 rows"),
    ],
)
def test_options_reach_the_reader_and_the_engine(run, options, shown):
    assert shown in run(f"grow tennis.csv --score-folds 0 {options}").out


def test_every_engine_setting_has_an_option():
    in_engine = {field.name for record in (Settings, Pruning) for field in fields(record)}
    renamed = {
        "random_state": "seed",
        "tie_order": "prefer",
        "method": "pruning",
        "costs": "cost",
        "restored": "restore",
    }
    set_by_the_engine = {"cuts", "surrogates", "random_ties", "min_category_rows", "winnowed", "moves"}
    of_rows = {"split_column", "validation", "test"}
    options = {field.name for field in fields(TreeOptions)}
    assert {renamed.get(name, name) for name in in_engine - set_by_the_engine} == options - of_rows


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_can_be_written_to_a_file(run, folder, name):
    assert run(f"grow korean.csv --format {name} --out result").out == ""
    assert "맑음" in (folder / "result").read_text(encoding="utf-8")


def test_explain_takes_the_node_numbers_that_grow_prints(run):
    assert "[1] Outlook = Sunny" in run("grow tennis.csv").out
    assert all(
        gain in run("explain tennis.csv").out for gain in ("0.940", "0.247", "0.152", "0.048", "0.029")
    )
    assert all(gain in run("explain tennis.csv --node 1").out for gain in ("0.971", "0.571", "0.020"))


@pytest.mark.parametrize("model", ["model.json", "tennis.csv"])
def test_predict_gives_probabilities_and_scores(run, folder, model):
    run("grow tennis.csv --format json --out model.json")
    (folder / "new.csv").write_text(
        "Wind,Humidity,Temperature,Outlook,Play\nWeak,High,Hot,sunny,Yes\nWeak,High,Hot,Fog,Yes\nWeak,High,Hot,Rain,\n"
    )
    out, err = run(f"predict {model} new.csv")
    assert read_csv(out)["predicted Play"].tolist() == ["No", "Yes", "Yes"]
    assert read_csv(out)["probability of Yes"].tolist() == pytest.approx([0, 9 / 14, 1])
    assert "Accuracy: 50.0% on 2 rows" in err
    assert "“Fog”" in err


def test_predict_scores_numbers_by_their_error(run, folder):
    (folder / "old.csv").write_text("kind,y\na,1.5\na,2.5\nb,7.5\nb,8.5\n")
    (folder / "new.csv").write_text("kind,y\na,5\nb,5\n")
    out, err = run("predict old.csv new.csv")
    assert read_csv(out)["predicted y"].tolist() == [2, 8]
    assert "Root mean squared error (RMSE): 3.000 on 2 rows" in err


def test_predictions_stay_text_in_a_spreadsheet(run, folder):
    run("predict korean.csv korean.csv --out result.csv")
    assert (folder / "result.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert pd.read_csv("result.csv")["predicted [b]운동[/b]"][0] == "'=1+1"


def test_an_ambiguous_file_names_the_options_that_settle_it(run, folder):
    (folder / "dates.csv").write_text("day,y\n01/02/2024,a\n03/04/2024,b\n01/02/2024,a\n")
    assert '--date-order "dmy"' in run("grow dates.csv", 1).err
    assert "2024-03-03" in run("grow dates.csv --date-order dmy").out


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("grow absent.csv", 1, "absent.csv"),
        ("grow tennis.csv --target [red]", 1, "[red]"),
        ("grow tennis.csv --ignore Rain", 1, "no column “Rain”"),
        ("grow tennis.csv --encoding klingon", 1, "klingon"),
        ("grow tennis.csv --max-depth -1", 1, "at least 0"),
        ("grow tennis.csv --criterion variance", 1, "does not fit"),
        ("grow tennis.csv --algorithm oak", 2, "oak"),
        ("grow tennis.csv --format png", 2, "svg"),
        ("grow korean.csv --out no/such/folder", 1, "folder"),
        ("grow tennis.csv --out tennis.csv", 1, "overwrite"),
        ("explain tennis.csv --node 99", 1, "no node 99"),
        ("predict tennis.csv korean.csv", 1, "no column “Outlook”"),
        ("predict absent.json tennis.csv", 1, "Cannot open"),
        ("predict absent.json tennis.csv --max-depth 2", 1, "already trained"),
    ],
)
def test_a_mistake_ends_in_one_plain_line(run, command, status, message):
    out, err = run(command, status)
    (line,) = [line for line in err.splitlines() if not line.startswith("Note: ")]
    assert (out, line[:7]) == ("", "Error: ")
    assert message in line


def test_a_pipe_gets_utf8_and_a_small_file_needs_no_slow_library():
    script = (
        "import sys; from treetutor_app.cli import main; main(['grow', 'korean.csv', '--algorithm', 'c45']);"
        "print({'streamlit', 'sklearn', 'numba', 'scipy'} & set(sys.modules))"
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert "[0] [b]운동[/b]" in done.stdout.decode()
    assert done.stdout.split()[-1] == b"set()"


def test_rows_can_be_held_out_and_nodes_cut_by_hand(run):
    assert "on 10 training rows" in run("grow tennis.csv --test 0.3").err
    assert "4 leaves" in run("grow tennis.csv --cut 1").out
    assert "no column" in run("grow tennis.csv --split-column part", 1).err
