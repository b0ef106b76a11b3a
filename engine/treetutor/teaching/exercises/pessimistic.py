"""The exercise of one decision in pessimistic pruning, by the normal approximation that books work with."""

import numpy as np

from treetutor.explain.growing.captions import brief_condition
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import estimated_total, limit_working, normal_formula
from treetutor.pruning.learning import learn
from treetutor.pruning.pessimistic.confidence_limits import pessimism_of, upper_limit
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import ErrorEstimate, EstimatedErrors, node_from
from treetutor.teaching.exercises import decisions
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.node_questions import TWO_DECIMALS
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.exercises.small_trees import ID3_TREE, node_name
from treetutor.teaching.exercises.tolerances import USUAL
from treetutor.text import maths
from treetutor.text.markup import RichText, heading, lines, listed, paragraph, say, strong
from treetutor.text.maths import equation
from treetutor.text.numbers import counted, format_count, format_number

_BY_THE_BOOK = Pruning("pessimistic", formula="normal", z=0.69, subtree_raising=False)
_J48 = pessimism_of(Pruning())
_MOST_LEAVES = 4
_OBSERVED = "That is the error rate f on the training rows. Put it into the formula for U."


def pessimistic(material: ExerciseData, rng: np.random.Generator) -> Problem:
    learned = learn(material.table, ID3_TREE, _BY_THE_BOOK)
    fit = list(filter(_is_clear, (PruningDecision(learned, number) for number in range(len(learned.steps)))))
    if not fit:
        raise ExerciseError("These rows grow no subtree of a few leaves that can clearly be cut or kept.")
    decision = decisions.draw_decision(fit, rng)
    numbers, n_rows = _estimates(decision), _estimates(decision).as_leaf.n
    statement = lines(
        paragraph(
            "The tree was grown on these rows. Judge the subtree that tests {}. A leaf that gets a share "
            "f of its N rows wrong is taken to have the error rate U, with z = {}:",
            strong(node_name(decision.tree, decision.node)),
            format_count(numbers.pessimism.z),
        ),
        equation(maths.left_side("U"), normal_formula()),
        paragraph(
            "This is the normal approximation, for work by hand. C4.5 itself, and by default the Prune page, "
            "calculate U differently."
        ),
    )
    rates = say(
        "The subtree's estimated error rate is {}, and a leaf's is {}. Times {}, they give the errors.",
        format_number(numbers.as_subtree / n_rows),
        format_number(numbers.as_leaf.limit),
        counted(n_rows, "row"),
    )
    on_training = "The subtree does better on the training rows, but the decision goes by the estimates."
    fits_better = sum(leaf.errors for leaf in numbers.leaves) < numbers.as_leaf.errors
    questions = (
        _as_leaf(numbers),
        _as_subtree(decision, numbers),
        decisions.cut_question(
            decision,
            decisions.CUT_OR_KEEP,
            say("The form with the lower estimate stays."),
            rates,
            [slip("training", decisions.KEEP, on_training)] if fits_better else [],
        ),
    )
    return decisions.problem_about(decision, material.frame, statement, questions)


def _estimates(decision: PruningDecision) -> EstimatedErrors:
    assert isinstance(decision.numbers, EstimatedErrors)
    return decision.numbers


def _is_clear(decision: PruningDecision) -> bool:
    """Whether the subtree is small, and its two estimates too far apart for rounding to swap them."""
    numbers = _estimates(decision)
    lead = abs(numbers.as_subtree / numbers.as_leaf.n - numbers.as_leaf.limit)
    return decision.n_leaves <= _MOST_LEAVES and lead > 2 * USUAL


def _counts(leaf: ErrorEstimate) -> str:
    return f"{counted(leaf.errors, 'error')} in {counted(leaf.n, 'row')}"


def _as_leaf(numbers: EstimatedErrors) -> Question:
    leaf = numbers.as_leaf
    counts = say("As a leaf, the node makes {}.", _counts(leaf))
    return Question(
        "U as a leaf",
        say("What is U if the subtree is replaced by one {}?", strong("leaf")),
        leaf.limit,
        (say("The leaf predicts the node's majority, so its errors are all the other rows."), counts),
        lines(paragraph("{}", counts), limit_working(leaf.n, leaf.errors, numbers.pessimism)),
        slips=(
            slip("training", leaf.errors / leaf.n, _OBSERVED),
            slip(
                "count",
                leaf.estimated_errors,
                "That is N × U, the estimated number of errors. Give the rate U.",
            ),
            slip(
                "complement",
                upper_limit(leaf.n, leaf.n - leaf.errors, numbers.pessimism),
                "That takes f as the share of right rows. It is the share of wrong ones.",
            ),
            slip(
                "sign",
                upper_limit(leaf.n, leaf.errors, numbers.pessimism._replace(z=-numbers.pessimism.z)),
                "That is the lower limit. The square root is added, not subtracted.",
            ),
            slip(
                "j48",
                upper_limit(leaf.n, leaf.errors, _J48),
                "That is J48's formula, which adds half an error. Use the one given.",
            ),
        ),
        is_share=True,
    )


def _as_subtree(decision: PruningDecision, numbers: EstimatedErrors) -> Question:
    n_rows, leaves = numbers.as_leaf.n, [leaf for leaf in numbers.leaves if leaf.n]
    rate, limits = numbers.as_subtree / n_rows, [leaf.limit for leaf in leaves]
    advice = "Weight each leaf's U by its share of the rows."

    def worked(leaf: ErrorEstimate) -> RichText:
        way = brief_condition(decision.tree.condition_into(node_from(decision.tree, leaf.node)))
        return lines(
            heading(f"{way}: {_counts(leaf)}"), limit_working(leaf.n, leaf.errors, numbers.pessimism)
        )

    pooled = upper_limit(n_rows, sum(leaf.errors for leaf in leaves), numbers.pessimism)
    return Question(
        "Estimated error rate of the subtree",
        say("What is the estimated error rate of the {}, over all its leaves?", strong("subtree")),
        rate,
        (
            say("Find U for each leaf that has rows. {}", advice),
            say("The leaves make {}.", listed([_counts(leaf) for leaf in leaves])),
            say("Their U are {}.", listed([format_number(limit) for limit in limits])),
        ),
        lines(
            *map(worked, leaves),
            heading("All the leaves"),
            estimated_total("Errors", leaves, numbers.as_subtree),
            equation(
                maths.left_side("Rate"),
                maths.fraction(maths.value(numbers.as_subtree), maths.rows(n_rows)),
                maths.result(rate),
            ),
        ),
        alternatives=(
            Alternative(sum(leaf.n * round(leaf.limit, 2) for leaf in leaves) / n_rows, TWO_DECIMALS),
        ),
        slips=(
            slip("averaged", sum(limits) / len(limits), "That counts every leaf equally. {}", advice),
            slip("summed", sum(limits), "That adds the leaves up as they are. {}", advice),
            slip("training", sum(leaf.errors for leaf in leaves) / n_rows, _OBSERVED),
            slip(
                "count",
                numbers.as_subtree,
                "That is the estimated number of errors. Divide it by the node's rows.",
            ),
            slip(
                "pooled",
                pooled,
                "That is one U for all the rows together. Each leaf has its own, from its own N.",
            ),
        ),
        is_share=True,
    )
