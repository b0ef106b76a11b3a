"""A tree that is grown for costs is scored and pruned by cost. Expected costs are added up row by row."""

import numpy as np
import pytest

from pruning.tables import noisy_table
from treetutor.explain.pruning.captions import comparison_caption, outcome_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.sections import decision_sections
from treetutor.growing.settings import Settings
from treetutor.pruning.compare_methods import compare_methods
from treetutor.pruning.curves import size_curve, step_curve
from treetutor.pruning.learning import learn
from treetutor.pruning.roles import Role, assign_folds, split_rows
from treetutor.pruning.scores import cross_validate, scores
from treetutor.pruning.settings import Pruning
from treetutor.pruning.steps import Outcome, Stage

COSTS = (("k0", "k1", 5.0), ("k1", "k0", 0.5))
C50 = Settings("c50", costs=COSTS)


@pytest.fixture(params=[(2, 0.0), (2, 0.1), (3, 0.0), (3, 0.1)], ids=str)
def table(request):
    classes, missing = request.param
    return noisy_table(classes, rows=160, classes=classes, missing=missing)


def naive_cost(table, predictions, rows):
    prices, names = {(actual, said): cost for actual, said, cost in COSTS}, table.schema.classes
    pairs = [(names[int(table.targets[row])], names[int(predictions[row])]) for row in np.flatnonzero(rows)]
    return sum(prices.get(pair, pair[0] != pair[1]) for pair in pairs) / len(pairs)


def test_every_method_is_scored_by_cost(table):
    roles = split_rows(table)
    for one in compare_methods(table, C50, Pruning(folds=3), roles):
        predictions = one.learned.tree.predict(table.values)
        for role in Role:
            assert one.scores[role].loss == pytest.approx(naive_cost(table, predictions, roles == role))


def test_without_costs_the_loss_is_the_error(table):
    score = scores(learn(table, Settings("c50")))[Role.TRAINING]
    assert (score.cost, score.loss) == (None, score.error)


def test_the_curves_follow_the_cost_of_each_tree(table):
    roles = split_rows(table)
    learned = learn(table, C50, roles=roles)
    for curve in (size_curve(learned), step_curve(learned)):
        for entry, number in enumerate(curve.numbers):
            predictions = curve.steps.tree_before(number).predict(table.values)
            expected = [naive_cost(table, predictions, roles == role) for role in Role]
            assert [curve.errors[role][entry] for role in Role] == pytest.approx(expected)


def test_reduced_error_pruning_lowers_the_cost_and_says_so(table):
    roles = split_rows(table)
    learned = learn(table, C50, Pruning("reduced_error"), roles)

    def cost_before(number):
        predictions = learned.steps.tree_before(number).predict(table.values)
        return naive_cost(table, predictions, roles == Role.VALIDATION)

    steps = [step for step in learned.steps if step.stage == Stage.METHOD]
    assert {step.outcome for step in steps} == {Outcome.CUT, Outcome.KEPT}
    for step in steps:
        decision, before, after = (
            PruningDecision(learned, step.number),
            *map(cost_before, (step.number, step.number + 1)),
        )
        assert after <= before + 1e-12
        assert decision.numbers.overall_as_subtree == pytest.approx(before)
        said = " ".join(
            one.text
            for one in (
                comparison_caption(decision),
                outcome_caption(decision),
                decision_sections(decision).sides,
            )
        )
        assert "validation average cost" in said
        assert "accuracy" not in said
        assert "weight" not in said


def test_a_depth_is_chosen_by_its_cross_validated_cost(table):
    folds = assign_folds(table, 3, 0)
    found = learn(table, C50, Pruning("depth"), fold_numbers=folds).depth_scores.cross_validated
    root_alone, codes = np.zeros(table.n_rows), range(len(table.schema.classes))
    for fold in range(3):
        costs = [naive_cost(table, np.full(table.n_rows, code), folds != fold) for code in codes]
        root_alone[folds == fold] = np.argmin(costs)
    assert found.errors[0] == pytest.approx(naive_cost(table, root_alone, folds >= 0))


def test_the_cp_table_is_relative_to_the_roots_cost(table):
    path = learn(table, C50, Pruning("cost_complexity", folds=3)).path
    every_row, codes = np.ones(table.n_rows, bool), range(len(table.schema.classes))
    assert path.root_error == pytest.approx(
        min(naive_cost(table, np.full(table.n_rows, code), every_row) for code in codes)
    )


def test_cross_validation(table):
    folded = cross_validate(table, C50, folds=3)
    assert folded.score.cost == pytest.approx(naive_cost(table, folded.predictions, folded.fold_numbers >= 0))
