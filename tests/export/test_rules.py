"""Rules are checked by filtering the table with what they print."""

import operator

import numpy as np
import pandas as pd
import pytest

from export.samples import grown, play_tennis, random_table, shaped_tree, some_columns, zigzag
from treetutor.explain.rules import rules_of
from treetutor.export.documents.text import rules_text
from treetutor.text.language import using_language
from treetutor.tree.arrays import MissingPolicy

COMPARISONS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}


def covered(rule, X):
    rows = np.ones(len(X), bool)
    for clause in rule.clauses:
        column = X[clause.attribute.name]
        if clause.among:
            rows &= column.astype(str).isin(clause.among.levels).to_numpy()
        for bound in filter(None, (clause.lower, clause.upper)):
            read = pd.Timestamp if clause.attribute.kind == "date" else float
            rows &= COMPARISONS[bound.operator](column, read(bound.written)).to_numpy()
    return rows


def test_play_tennis_gives_the_books_rules():
    rules = rules_of(grown(*play_tennis()))
    assert {(rule.premise, rule.prediction, rule.weight) for rule in rules} == {
        ("Outlook = Overcast", "Yes", 4),
        ("Outlook = Rain AND Wind = Strong", "No", 2),
        ("Outlook = Rain AND Wind = Weak", "Yes", 3),
        ("Outlook = Sunny AND Humidity = High", "No", 3),
        ("Outlook = Sunny AND Humidity = Normal", "Yes", 2),
    }


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("seed", range(12))
def test_printed_conditions_select_the_rows_that_the_figures_describe(algorithm, seed):
    X, y = random_table(seed, regression=seed % 2)
    threshold = ["midpoint", "observed", "strict"][seed % 3]
    tree = grown(some_columns(X, seed), y, algorithm, threshold=threshold, max_depth=5)
    times_covered = np.zeros(len(X))
    for rule in rules_of(tree):
        rows = covered(rule, X)
        times_covered += rows
        assert len({clause.attribute for clause in rule.clauses}) == len(rule.clauses)
        assert (rule.weight, rule.coverage) == pytest.approx((rows.sum(), rows.mean()))
        if not rows.any():
            assert rule.accuracy is rule.spread is None
        elif seed % 2:
            assert (rule.prediction, rule.spread) == pytest.approx(
                (y[rows].mean(), y[rows].std(ddof=0)), abs=1e-7
            )
        else:
            assert rule.accuracy == pytest.approx((y[rows] == rule.prediction).mean())
    assert (times_covered == 1).all()


def test_a_long_path_on_one_attribute_is_one_interval():
    premises = [rule.premise for rule in rules_of(shaped_tree(2_400, zigzag, MissingPolicy.FRACTIONS))]
    assert premises[:2] == ["x ≤ 0.5", "0.5 < x ≤ 1.5"]
    assert premises[1_200] == "1199.5 < x ≤ 1200.5"


def test_rules_as_text_give_coverage_accuracy_and_whose_rows_they_are():
    text = rules_text(grown(*play_tennis(), max_depth=1))
    assert "covers 5 rows (35.7%), accuracy 60.0%\n  IF   Outlook = Sunny\n  THEN Play = No\n" in text
    assert "training rows" in text
    assert "IF   any row\n  THEN Play = Yes" in rules_text(grown(*play_tennis(), max_depth=0))


@pytest.mark.parametrize(
    ("language", "leads"),
    [
        ("en", ["IF   ", "AND  ", "THEN "]),
        ("ko", ["만약   ", "그리고 ", "그러면 "]),
        ("zh", ["如果 ", "且   ", "那么 "]),
    ],
)
def test_a_rules_words_follow_the_language_and_its_conditions_line_up(language, leads):
    tree = grown(*play_tennis())
    with using_language(language):
        assert (
            f"\n  {leads[0]}Outlook = Sunny\n  {leads[1]}Humidity = High\n  {leads[2]}Play = No\n"
            in rules_text(tree)
        )
        assert f"Outlook = Sunny {leads[1].strip()} Humidity = High" in [
            rule.premise for rule in rules_of(tree)
        ]
