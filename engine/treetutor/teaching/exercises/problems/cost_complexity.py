"""The exercise of finding the weakest link, and deciding about it at a given α."""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from treetutor.explain.pruning.captions import comparison_caption
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.pruning.formulas import link_working
from treetutor.pruning.learning import learn
from treetutor.pruning.settings import Pruning
from treetutor.pruning.working import LinkStrength, WeakestLink, node_from
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems import decisions
from treetutor.teaching.exercises.problems.node_questions import listing, tied_for
from treetutor.teaching.exercises.problems.slips import advised, lost_sign
from treetutor.teaching.exercises.problems.small_trees import CART_TREE, node_key, node_name
from treetutor.teaching.exercises.records import Alternative, ExerciseError, Problem, Question, Slip
from treetutor.teaching.exercises.tolerances import ROUNDING, round_up_tolerance
from treetutor.text.markup import TableRow, lines, paragraph, table
from treetutor.text.messages import rich, tr
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import Tree

# This α prunes only the subtrees that save no error, which leaves the first tree of CART's sequence.
_FREE_CUTS = Pruning("cost_complexity", risk="errors", ccp_alpha=1e-9)
_TOLERANCE = round_up_tolerance(3 * ROUNDING)


def cost_complexity(material: ExerciseData, rng: np.random.Generator) -> Problem:
    start = learn(material.table, CART_TREE, _FREE_CUTS)
    if start.tree.n_leaves < 3:
        raise ExerciseError(tr("The tree for these rows has too few useful splits to compare weakest links."))
    number = len(start.steps) - 1
    alpha = _alpha_near(_weakest(PruningDecision(start, number)).link.strength, rng)
    learned = learn(material.table, CART_TREE, replace(_FREE_CUTS, ccp_alpha=alpha), grown=start)
    decision = PruningDecision(learned, number)
    tree, numbers = decision.tree, _weakest(decision)
    links = sorted([numbers.link, *numbers.rivals], key=lambda link: link.node)
    statement = rich(
        "The tree was grown on these {n} rows. The risk R is the number of training errors divided by {n}. "
        "If the subtree at a node t is replaced with a leaf, g(t) is the increase in R divided by the "
        "decrease in the number of leaves.",
        n=tree.weight(0),
    )
    rule = rich("α is the cost of one leaf. The subtree is pruned if g(t) ≤ α.")
    *of_links, of_choice = list(ascii_lowercase[: len(links) + 1])
    chosen = " + ".join(f"{{{of_choice}[{place}]}} * {{{letter}}}" for place, letter in enumerate(of_links))
    outcome = replace(
        decisions.decision_question(decision, rule, comparison_caption(decision), f"{alpha} - ({chosen})"),
        key=make_key("cost-complexity.decision", alpha),
        prompt=rich("With **α = {alpha}**, is the subtree at the weakest link pruned or kept?", alpha=alpha),
    )
    questions = (*(_strength(tree, link) for link in links), _weakest_question(decision, links), outcome)
    key = make_key("cost-complexity.statement", tree.weight(0))
    problem = decisions.problem_about(decision, key, material.frame, paragraph(statement), *questions)
    # Which node is judged is one of the questions.
    return replace(problem, judged_node=None)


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
    added, node = link.risk_as_leaf - link.risk_as_subtree, node_from(tree, link.node)
    rule = rich(
        "Subtract R of the subtree from R of the leaf. Divide by the subtree's number of leaves minus 1."
    )
    counts = rich(
        "The number of errors is {as_leaf} with one leaf, and {as_subtree} with the subtree's {n} leaves.",
        as_leaf=as_leaf,
        as_subtree=as_subtree,
        n=link.n_leaves,
    )
    in_errors = strength * n_rows
    return Question(
        make_key("cost-complexity.g", node_key(tree, node)),
        tr("g of {node}", node=name),
        rich("What is g(t) for the node **{node}**?", node=name),
        strength,
        (rule, counts),
        lines(paragraph(counts), link_working(as_leaf, as_subtree, link.n_leaves, n_rows)),
        _TOLERANCE,
        slips=(
            lost_sign(strength, rule),
            *advised(
                rich("Divide the errors by all {n} rows.", n=n_rows),
                Slip("count", in_errors, rich("That uses the number of errors as R.")),
                Slip(
                    "node-rows", in_errors / tree.weight(node), rich("That divides by the rows of this node.")
                ),
            ),
            *advised(
                rule,
                Slip("all-leaves", added / link.n_leaves, rich("That divides by the number of leaves.")),
                Slip("not-divided", added, rich("That is the whole increase in R.")),
            ),
        ),
    )


def _weakest_question(decision: PruningDecision, links: list[LinkStrength]) -> Question:
    tree, weakest = decision.tree, _weakest(decision).link
    tied, strongest = (tied_for(extreme, links, lambda link: link.strength) for extreme in (min, max))
    values, rows = [format_number(link.strength) for link in links], []
    for link, value in zip(links, values, strict=True):
        cells = [_name(tree, link), format_count(link.n_leaves), value]
        rows.append(TableRow(cells, 'class="winner"' if link in tied else ""))
    rule, highest = rich("The weakest link has the lowest g(t)."), rich("That node has the highest g(t).")
    remark = rich("It ties with another node, so either can be pruned first.")
    return Question(
        make_key("cost-complexity.weakest"),
        tr("Weakest link"),
        rich("Which of these nodes is the **weakest link**?"),
        _name(tree, weakest),
        (rule, rich("In the order of the options, g(t) is {values}.", values=listing(values))),
        lines(table([tr("Node"), tr("Leaves"), "g(t)"], rows), paragraph(rule)),
        options=tuple(_name(tree, link) for link in links),
        alternatives=tuple(Alternative(_name(tree, link), remark) for link in tied if link != weakest),
        slips=advised(rule, *(Slip("highest", _name(tree, link), highest) for link in strongest)),
        follows=tuple(f"-{{{letter}}}" for letter in ascii_lowercase[: len(links)]),
    )
