"""What the three pruning exercises share: the choice of a decision, and the question about it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from treetutor.explain.pruning.captions import outcome_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.pruning.steps import Outcome
from treetutor.teaching.exercises.records import Problem, Question, Slip
from treetutor.text.markup import RichText, lines, paragraph, say

CUT, KEEP = "Cut it to a leaf", "Keep it"
CUT_OR_KEEP = say("Is the subtree cut to a leaf, or kept?")


def is_cut(decision: PruningDecision) -> bool:
    return decision.step.outcome == Outcome.CUT


def draw_decision(decisions: Sequence[PruningDecision], rng: np.random.Generator) -> PruningDecision:
    """Draw a decision, as likely a cut as a keep, so that guessing does not pay.

    The root is the last resort: every row reaches it, and it is nearly always kept.
    """
    decisions = [one for one in decisions if one.node] or decisions
    wants_cut = rng.random() < 0.5
    fitting = [one for one in decisions if is_cut(one) == wants_cut] or decisions
    return fitting[int(rng.integers(len(fitting)))]


def cut_question(
    decision: PruningDecision, prompt: RichText, rule: RichText, sides: RichText, slips: Sequence[Slip] = ()
) -> Question:
    """The question whether to cut or keep. `rule` and `sides`, the two figures compared, are its hints."""
    return Question(
        "Decision",
        prompt,
        CUT if is_cut(decision) else KEEP,
        (rule, sides),
        lines(paragraph("{}", sides), paragraph("{}", outcome_caption(decision))),
        options=(CUT, KEEP),
        slips=tuple(slips),
    )


def problem_about(
    decision: PruningDecision, frame: pd.DataFrame, statement: RichText, questions: tuple[Question, ...]
) -> Problem:
    after = decision.learned.steps.tree_before(decision.step.number + 1)
    return Problem(
        frame, statement, questions, given_tree=decision.tree, answer_tree=after, judged_node=decision.node
    )
