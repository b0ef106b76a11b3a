"""The exercise of one decision in pessimistic pruning, by the normal approximation that books work with."""

import numpy as np

from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import estimated_total, limit_working, normal_formula
from treetutor.explain.scores import row_count
from treetutor.pruning.learning import learn
from treetutor.pruning.pessimistic.confidence_limits import pessimism_of, upper_limit
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import ErrorEstimate, EstimatedErrors, node_from
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import decisions
from treetutor.teaching.exercises.problems.node_questions import TWO_DECIMALS, listing
from treetutor.teaching.exercises.problems.slips import without_weights
from treetutor.teaching.exercises.problems.small_trees import ID3_TREE, node_key
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.tolerances import USUAL
from treetutor.text import maths
from treetutor.text.markup import RichText, heading, lines, paragraph
from treetutor.text.maths import equation
from treetutor.text.messages import Message, rich, tr
from treetutor.text.numbers import format_number

_BY_THE_BOOK = Pruning("pessimistic", formula="normal", z=0.69, subtree_raising=False)
_J48 = pessimism_of(Pruning())
_MOST_LEAVES = 4
_OBSERVED = Message("That is the error rate f on the training rows. Put it into the formula for U.")
_AS_COUNT = Message("That is the estimated number of errors. Divide it by the number of rows at this node.")


def pessimistic(material: ExerciseData, rng: np.random.Generator) -> Problem:
    learned = learn(material.table, ID3_TREE, _BY_THE_BOOK)
    fit = list(filter(_is_clear, (PruningDecision(learned, number) for number in range(len(learned.steps)))))
    if not fit:
        raise ExerciseError(tr("The tree for these rows has no small subtree with a clear pruning decision."))
    decision = decisions.draw_decision(fit, rng)
    numbers = _estimates(decision)
    definition = rich(
        "If a leaf has N training rows and misclassifies the share f of them, its estimated error rate is U. "
        "Use z = {z}.",
        z=numbers.pessimism.z,
    )
    caveat = rich(
        "This formula is the normal approximation, which is easy to calculate by hand. C4.5 itself, and by "
        "default the Prune page, calculate U differently."
    )
    statement = lines(
        paragraph(rich("The tree was grown on these rows."), decisions.task(decision), definition),
        equation(maths.left_side("U"), normal_formula()),
        paragraph(caveat),
    )
    rates = rich(
        "The estimated error rate is {subtree} for the subtree, and {leaf} for one leaf. Multiply by the {n} "
        "rows to get the estimated numbers of errors.",
        subtree=format_number(numbers.as_subtree / numbers.as_leaf.n),
        leaf=format_number(numbers.as_leaf.limit),
        n=numbers.as_leaf.n,
    )
    rule = rich("The subtree is kept only if its estimated error rate is lower than that of one leaf.")
    on_training = rich("The subtree makes fewer training errors, but the decision uses the estimated errors.")
    fits_better = sum(leaf.errors for leaf in numbers.leaves) < numbers.as_leaf.errors
    mistakes = [Slip("training", str(decisions.KEEP), on_training)] if fits_better else []
    outcome = decisions.decision_question(decision, rule, rates, "{b} - {a}", *mistakes)
    key = make_key("pessimistic.statement", node_key(decision.tree, decision.node))
    questions = (_as_leaf(numbers), _as_subtree(decision, numbers), outcome)
    return decisions.problem_about(decision, key, material.frame, statement, *questions)


def _estimates(decision: PruningDecision) -> EstimatedErrors:
    assert isinstance(decision.numbers, EstimatedErrors)
    return decision.numbers


def _is_clear(decision: PruningDecision) -> bool:
    """Whether the subtree is small, and its two estimates too far apart for rounding to swap them."""
    numbers = _estimates(decision)
    lead = abs(numbers.as_subtree / numbers.as_leaf.n - numbers.as_leaf.limit)
    return decision.n_leaves <= _MOST_LEAVES and lead > 2 * USUAL


def _counts(leaf: ErrorEstimate) -> str:
    return tr("{n} error in {rows}", "{n} errors in {rows}", n=leaf.errors, rows=row_count(leaf.n))


def _as_leaf(numbers: EstimatedErrors) -> Question:
    leaf, pessimism = numbers.as_leaf, numbers.pessimism
    counts = rich("As a leaf, the node makes {errors}.", errors=_counts(leaf))
    of_correct = upper_limit(leaf.n, leaf.n - leaf.errors, pessimism)
    lower = upper_limit(leaf.n, leaf.errors, pessimism._replace(z=-pessimism.z))
    in_j48 = upper_limit(leaf.n, leaf.errors, _J48)
    return Question(
        make_key("pessimistic.leaf"),
        tr("U of one leaf"),
        rich("What is U if the subtree is replaced with **one leaf**?"),
        leaf.limit,
        (rich("The leaf predicts the majority class, so all its other rows are misclassified."), counts),
        lines(paragraph(counts), limit_working(leaf.n, leaf.errors, pessimism)),
        slips=(
            Slip("training", leaf.errors / leaf.n, _OBSERVED.rich()),
            Slip("count", leaf.estimated_errors, _AS_COUNT.rich()),
            Slip("complement", of_correct, rich("That uses the accuracy as f, but f is the error rate.")),
            Slip("sign", lower, rich("That is the lower limit. Add the square root; do not subtract it.")),
            Slip("j48", in_j48, rich("That is J48's formula, which adds half an error. Use the one above.")),
        ),
        is_share=True,
    )


def _as_subtree(decision: PruningDecision, numbers: EstimatedErrors) -> Question:
    n_rows, leaves = numbers.as_leaf.n, [leaf for leaf in numbers.leaves if leaf.n]
    rate, limits = numbers.as_subtree / n_rows, [leaf.limit for leaf in leaves]
    rule = rich("Find U for each leaf that has rows, and weight it by the leaf's share of the rows.")

    def worked(leaf: ErrorEstimate) -> RichText:
        way = decision.tree.condition_into(node_from(decision.tree, leaf.node))
        return lines(
            heading(f"{way}: {_counts(leaf)}"), limit_working(leaf.n, leaf.errors, numbers.pessimism)
        )

    n_errors = sum(leaf.errors for leaf in leaves)
    pooled = upper_limit(n_rows, n_errors, numbers.pessimism)
    coarse = sum(leaf.n * round(leaf.limit, 2) for leaf in leaves) / n_rows
    division = maths.fraction(maths.value(numbers.as_subtree), maths.rows(n_rows))
    return Question(
        make_key("pessimistic.subtree"),
        tr("Estimated error rate of the subtree"),
        rich("What is the estimated error rate of the **subtree**, with all its leaves together?"),
        rate,
        (
            rule,
            rich("The leaves make {errors}.", errors=listing([_counts(leaf) for leaf in leaves])),
            rich("For these leaves, U is {values}.", values=listing(list(map(format_number, limits)))),
        ),
        lines(
            *map(worked, leaves),
            heading(tr("All the leaves")),
            estimated_total(tr("Errors"), leaves, numbers.as_subtree),
            equation(maths.left_side(tr("Error rate")), division, maths.result(rate)),
        ),
        alternatives=(Alternative(coarse, TWO_DECIMALS.rich()),),
        slips=(
            *without_weights(limits, rule),
            Slip("training", n_errors / n_rows, _OBSERVED.rich()),
            Slip("count", numbers.as_subtree, _AS_COUNT.rich()),
            Slip("pooled", pooled, rich("That is one U for all the rows. Each leaf has its own N, f and U.")),
        ),
        is_share=True,
    )
