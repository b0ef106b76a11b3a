"""The exercise of finding the weakest link, and deciding about it at a given α."""

from dataclasses import replace

import numpy as np

from treetutor.explain.pruning.captions import comparison_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import link_working
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import LinkStrength, WeakestLink, node_from
from treetutor.teaching.exercises import decisions
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.node_questions import tied_for
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import lost_sign, slip
from treetutor.teaching.exercises.small_trees import CART_TREE, node_name
from treetutor.teaching.exercises.tolerances import ROUNDING, round_up_tolerance
from treetutor.text.markup import TableRow, lines, listed, paragraph, say, strong, table
from treetutor.text.numbers import counted, format_count, format_number
from treetutor.tree.tree import Tree

# This α cuts only the subtrees that save no error, which leaves the first tree of CART's sequence.
_FREE_CUTS = Pruning("cost_complexity", risk="errors", ccp_alpha=1e-9)
_TOLERANCE = round_up_tolerance(3 * ROUNDING)


def cost_complexity(material: ExerciseData, rng: np.random.Generator) -> Problem:
    start = learn(material.table, CART_TREE, _FREE_CUTS)
    if start.tree.n_leaves < 3:
        raise ExerciseError(
            "These rows grow a tree with only one link that saves errors, so none is weakest."
        )
    number = len(start.steps) - 1
    alpha = _alpha_near(_weakest(PruningDecision(start, number)).link.strength, rng)
    learned = learn(material.table, CART_TREE, replace(_FREE_CUTS, ccp_alpha=alpha), grown=start)
    decision = PruningDecision(learned, number)
    tree, numbers = decision.tree, _weakest(decision)
    links = sorted([numbers.link, *numbers.rivals], key=lambda link: link.node)
    statement = paragraph(
        "The tree was grown on these rows. The risk R is a number of training errors divided by all {}. "
        "For a node t, g(t) is the risk that cutting its subtree adds, for each leaf that this removes.",
        counted(tree.weight(0), "row"),
    )
    questions = (
        *(_strength(tree, link) for link in links),
        _weakest_question(decision, links),
        decisions.cut_question(
            decision,
            say("At {}, is the weakest link cut to a leaf, or kept?", strong(f"α = {format_count(alpha)}")),
            say("α is the price of a leaf. A link is cut unless its g is above α."),
            comparison_caption(decision),
        ),
    )
    # Which node is judged is one of the questions.
    return replace(decisions.problem_about(decision, material.frame, statement, questions), judged_node=None)


def _weakest(decision: PruningDecision) -> WeakestLink:
    assert isinstance(decision.numbers, WeakestLink)
    return decision.numbers


def _alpha_near(strength: float, rng: np.random.Generator) -> float:
    """Draw an α in hundredths that is clearly above or below this g, each as likely as the other."""
    hundredths = np.arange(1, round(100 * strength) + 5) / 100
    below = hundredths[hundredths < strength - 2 * _TOLERANCE]
    above = hundredths[hundredths > strength + 2 * _TOLERANCE]
    return float(rng.choice(below[-3:] if len(below) and rng.random() < 0.5 else above))


def _name(tree: Tree, link: LinkStrength) -> str:
    return node_name(tree, node_from(tree, link.node))


def _strength(tree: Tree, link: LinkStrength) -> Question:
    n_rows, name, strength = tree.weight(0), _name(tree, link), link.strength
    as_leaf, as_subtree = (round(risk * n_rows) for risk in (link.risk_as_leaf, link.risk_as_subtree))
    added = link.risk_as_leaf - link.risk_as_subtree
    by_all = f"Divide the errors by all {format_count(n_rows)} rows."
    counts = say(
        "As a leaf the node makes {}. Its subtree makes {}, with {} leaves.",
        counted(as_leaf, "error"),
        format_count(as_subtree),
        format_count(link.n_leaves),
    )
    return Question(
        f"g of {name}",
        say("What is g(t) for the node that tests {}?", strong(name)),
        strength,
        (
            say(
                "Subtract the subtree's risk from the leaf's, and divide by the number of its leaves minus 1."
            ),
            counts,
        ),
        lines(paragraph("{}", counts), link_working(as_leaf, as_subtree, link.n_leaves, n_rows)),
        _TOLERANCE,
        slips=(
            lost_sign(strength, "Subtract the subtree's risk from the leaf's."),
            slip("count", strength * n_rows, "That is in errors. {}", by_all),
            slip(
                "node-rows",
                strength * n_rows / tree.weight(node_from(tree, link.node)),
                "That divides by the node's own rows. {}",
                by_all,
            ),
            slip(
                "all-leaves",
                added / link.n_leaves,
                "That divides by all the subtree's leaves. One leaf remains, so divide by one fewer.",
            ),
            slip(
                "not-divided",
                added,
                "That is all the risk that the cut adds. Divide it by the leaves removed.",
            ),
        ),
    )


def _weakest_question(decision: PruningDecision, links: list[LinkStrength]) -> Question:
    tree, weakest = decision.tree, _weakest(decision).link
    tied = tied_for(min, links, lambda link: link.strength)
    rows = []
    for link in links:
        cells = [_name(tree, link), format_count(link.n_leaves), format_number(link.strength)]
        rows.append(TableRow(cells, 'class="winner"' if link in tied else ""))
    strongest = tied_for(max, links, lambda link: link.strength)
    remark = say("It ties with another, so either may go first.")
    return Question(
        "Weakest link",
        say("Which of these nodes is the {}?", strong("weakest link")),
        _name(tree, weakest),
        (
            say("It is the node whose cut costs least for each leaf removed."),
            say(
                "In the order of the choices, g is {}.",
                listed([format_number(link.strength) for link in links]),
            ),
        ),
        lines(table(["Node", "Leaves", "g(t)"], rows), paragraph("The weakest link has the lowest g.")),
        options=tuple(_name(tree, link) for link in links),
        alternatives=tuple(Alternative(_name(tree, link), remark) for link in tied if link != weakest),
        slips=tuple(
            slip("highest", _name(tree, link), "That has the highest g. The weakest link has the lowest.")
            for link in strongest
        ),
    )
