"""What the command line says and does about a file, its target and its options."""

import pandas as pd
import pytest

from treetutor.data.builtin import DATASETS
from treetutor_app.cli import main


@pytest.fixture
def told(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main(command.split()) == 0
        return capsys.readouterr().err

    return run


def test_an_assumed_target_is_said_with_the_way_to_choose_a_likelier_one(told, tmp_path):
    rows = (f"{n % 2},{20 + n * 7 % 31},{'SCQ'[n % 3]}" for n in range(30))
    (tmp_path / "ship.csv").write_text("\n".join(["Survived,Age,Port", *rows]))
    assert (
        "Note: The target is assumed to be the last column, “Port”. “Survived” looks more like a target. "
        'Choose another with `--target "Survived"`.'
    ) in told("grow ship.csv")
    assert "assumed" not in told("grow ship.csv --target Survived")


@pytest.mark.parametrize(("first", "second"), [("signed", "bare"), ("bare", "signed")])
def test_percentages_are_predicted_alike_with_and_without_the_sign(told, first, second):
    points = [n * 37 % 100 for n in range(50)]
    risks = ["high" if point > 60 else "low" for point in points]
    for name, cells in (("signed", [f"{n}%" for n in points]), ("bare", [n / 100 for n in points])):
        pd.DataFrame({"debt": cells, "risk": risks}).to_csv(f"{name}.csv", index=False)
    told(f"grow {first}.csv --format json --out model.json")
    assert "Accuracy: 100" in told(f"predict model.json {second}.csv")


def test_an_option_that_would_be_ignored_is_refused(capsys):
    assert (
        main(["grow", str(DATASETS / "playtennis.csv"), "--algorithm", "cart", "--confidence", "0.01"]) == 1
    )
    assert "--confidence would have no effect" in capsys.readouterr().err


def test_a_tree_grown_for_costs_is_scored_by_cost(told, tmp_path):
    (tmp_path / "same.csv").write_text("a,b\n" + "u,good\n" * 18 + "u,bad\n" * 2)
    # One leaf says good, so two rows in twenty cost 3 each.
    assert "Average cost: 0.3" in told("grow same.csv --algorithm c50 --cost bad,good,3 --score-folds 2")
