"""What the three pruning exercises share: the choice of a decision, and the question about it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from treetutor.explain.pruning.captions import outcome_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.pruning.steps import Outcome
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.small_trees import node_name
from treetutor.teaching.exercises.records import Problem, Question, Slip
from treetutor.text.markup import RichText, lines, paragraph
from treetutor.text.messages import Message, rich, tr

PRUNE, KEEP = Message("Prune the subtree"), Message("Keep the subtree")


def is_pruned(decision: PruningDecision) -> bool:
    return decision.step.outcome == Outcome.CUT


def draw_decision(decisions: Sequence[PruningDecision], rng: np.random.Generator) -> PruningDecision:
    """Draw a decision, as likely to prune as to keep, so that guessing does not pay.

    The root is the last resort: every row reaches it, and it is nearly always kept.
    """
    decisions = [one for one in decisions if one.node] or decisions
    wants_pruned = rng.random() < 0.5
    fitting = [one for one in decisions if is_pruned(one) == wants_pruned] or decisions
    return fitting[int(rng.integers(len(fitting)))]


def task(decision: PruningDecision) -> RichText:
    node = node_name(decision.tree, decision.node)
    return rich("Decide whether to replace the subtree at the node **{node}** with a leaf.", node=node)


def decision_question(
    decision: PruningDecision, rule: RichText, sides: RichText, saving: str, *slips: Slip
) -> Question:
    """Ask whether to prune or keep. `rule` and `sides`, the two figures compared, are the hints.

    `saving` is the formula, as in `Question.follows`, for what pruning saves. It prunes at 0 too.
    """
    prune, keep = str(PRUNE), str(KEEP)
    return Question(
        make_key("pruning.decision"),
        tr("Decision"),
        rich("Is the subtree pruned or kept?"),
        prune if is_pruned(decision) else keep,
        (rule, sides),
        lines(paragraph(sides), paragraph(outcome_caption(decision))),
        options=(prune, keep),
        slips=slips,
        spellings=(
            *((word, prune) for word in (tr("prune", context="answer"), tr("pruned", context="answer"))),
            *((word, keep) for word in (tr("keep", context="answer"), tr("kept", context="answer"))),
        ),
        follows=(saving, "-1e-9"),
    )


def problem_about(
    decision: PruningDecision, key: str, frame: pd.DataFrame, statement: RichText, *questions: Question
) -> Problem:
    after = decision.learned.steps.tree_before(decision.step.number + 1)
    return Problem(key, frame, statement, questions, (), decision.tree, after, decision.node)
