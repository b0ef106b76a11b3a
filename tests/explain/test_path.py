import math

import numpy as np
import pandas as pd
import pytest

from random_tables import random_table
from treetutor.data.encoded import encode
from treetutor.explain.predicting.path import RowPath, RowRouting, attributes_by_rows_tested
from treetutor.explain.predicting.result import result_caption, result_working
from treetutor.explain.predicting.steps import visit_caption, visit_working
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import learn
from treetutor_app.state.catalogue import load_builtin


def tree_of(X, y, algorithm, **settings):
    return learn(encode(pd.DataFrame(X), pd.Series(y, name="y")), Settings(algorithm, **settings)).tree


def tennis_path(**cells):
    table = load_builtin("playtennis")
    tree = learn(encode(table.X, table.y), Settings("id3")).tree
    values = [a.levels.index(cells[a.name]) if a.name in cells else math.nan for a in tree.schema.attributes]
    return RowPath(tree, np.array(values, float))


def captions(path):
    return [visit_caption(path, path.visit(node)).text for node in path.nodes]


def test_mitchells_example_row_goes_left_to_no():
    path = tennis_path(Outlook="Sunny", Temperature="Hot", Humidity="High", Wind="Strong")
    assert captions(path) == [
        "“Outlook” is Sunny, so the row takes the branch Outlook = Sunny.",
        "“Humidity” is High, so the row takes the branch Humidity = High.",
        "The row reaches a leaf that predicts “No”, learned from 3 training rows.",
    ]
    assert result_caption(path).text == "The tree predicts PlayTennis = No. Its probability is 1.000."


def test_a_missing_outlook_is_divided_five_four_five():
    path = tennis_path(Humidity="High", Wind="Weak")
    division = visit_working(path, path.visit(0)).text
    assert (division.count("5/14 = 0.357"), division.count("4/14 = 0.286")) == (2, 1)
    assert "P(Yes) = 0.357 × 0/3 + 0.357 × 3/3 + 0.286 × 4/4 = 0.643" in result_working(path).text


def test_a_part_of_a_row_is_divided_again():
    path = tennis_path()
    assert "0.357 × 3/5 = 0.214" in visit_working(path, path.visit(1)).text


@pytest.mark.parametrize(
    ("algorithm", "regression"), [("id3", False), ("c45", False), ("cart", False), ("cart", True)]
)
@pytest.mark.parametrize("seed", range(6))
def test_following_the_steps_by_hand_gives_the_models_prediction(seed, algorithm, regression):
    table = random_table(seed, regression=regression, missing=seed % 2 == 0, weighted=seed % 3 == 0)
    tree, random = learn(table, Settings(algorithm)).tree, np.random.default_rng(seed)
    for _ in range(12):
        values = np.array([random.choice(cells) for cells in table.values])
        values[random.random(len(values)) < 0.35] = math.nan
        path, parts, mixed = RowPath(tree, values), {0: 1.0}, 0
        for visit in map(path.visit, path.nodes):
            assert visit.share == pytest.approx(parts[visit.node])
            for child in visit.children:
                fraction = (
                    tree.weight(child) / tree.weight(visit.node) if visit.move == RowRouting.DIVIDED else 1
                )
                parts[child] = visit.share * fraction
            if not visit.children:
                mixed = mixed + visit.share * tree.outputs[visit.node]
            if visit.move in (RowRouting.BY_TEST, RowRouting.BY_SURROGATE):
                test = tree.tests(visit.node)[visit.test]
                taken = tree.conditions_of(test, len(tree.children(visit.node)))
                assert holds(taken[tree.children(visit.node).index(*visit.children)], values[test.attribute])
            assert "nan" not in visit_caption(path, visit).text + visit_working(path, visit).text
        assert mixed == pytest.approx(tree.predict_outputs(values[:, None].copy())[0])
        assert path.prediction == tree.predict(values[:, None].copy())[0]
        assert "nan" not in result_caption(path).text + result_working(path).text


def holds(condition, value):
    if condition.operator == "in":
        return condition.attribute.levels[int(value)] in condition.levels
    cut = condition.threshold
    return {"≤": value <= cut, "<": value < cut, ">": value > cut, "≥": value >= cut}[condition.operator]


def test_cart_asks_a_surrogate_and_then_takes_the_larger_side():
    X = {"a": [1, 2, 3, 4, 5, 6, 7, 8, math.nan], "b": [10, 20, 30, 40, 60, 50, 70, 80, 90]}
    tree = tree_of(X, list("nnnnnyyyy"), "cart", max_depth=1)
    assert attributes_by_rows_tested(tree) == ([0, 1], 1)
    assert "used instead. “b” is 85 (> " in captions(RowPath(tree, np.array([math.nan, 85])))[0]
    assert captions(RowPath(tree, np.full(2, math.nan)))[0].endswith("takes the larger branch, a ≤ 5.5.")


def test_between_equal_sides_cart_stops_and_the_tie_is_announced():
    path = RowPath(tree_of({"a": [1, 2, 3, 4]}, list("nnyy"), "cart"), np.array([math.nan]))
    assert "equally large, so the row stops here" in captions(path)[0]
    assert "“n” and “y” have the same probability, 0.500" in result_caption(path).text


def test_a_value_inside_a_thresholds_rounding_is_shown_against_all_its_digits():
    tree = tree_of({"a": [0, 2 / 3]}, ["n", "y"], "cart")
    assert captions(RowPath(tree, np.array([0.1])))[0].endswith("a ≤ 0.33333.")
    assert "a ≤ 0.3333333333" in captions(RowPath(tree, np.array([0.333331])))[0]
