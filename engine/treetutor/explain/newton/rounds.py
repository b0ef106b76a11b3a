"""A round of Newton boosting: its gradients and Hessians, its tree before pruning, and their wording."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from treetutor.ensembles.newton import NewtonBoosting
from treetutor.ensembles.newton.trees import NewtonRound, gamma_decisions, grow_newton_tree
from treetutor.explain.ensembles.boosting import (
    Columns,
    binning_note,
    equals,
    format_short,
    indexed,
    one_minus,
    plain,
    probability,
    rows_table,
    signed,
    term,
)
from treetutor.explain.gradient.rounds import GradientRun, GradientWorking
from treetutor.explain.gradient.sections import probability_formulas
from treetutor.explain.newton.node_text import value_formula
from treetutor.explain.newton.nodes import NewtonWorking
from treetutor.explain.short_names import ROOM_IN_A_SENTENCE, short_condition
from treetutor.growing.replay import Replay
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, table
from treetutor.text.maths import LESS, TIMES, equation, group, left_side
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.tree.newton import NewtonTree

_MOST_LISTED = 8


class NewtonRoundWorking(GradientWorking):
    """One tree's round. `grown` is the tree before pruning, and `decisions` are γ's, from the leaves up."""

    tree: NewtonTree

    def __init__(self, run: GradientRun, number: int) -> None:
        super().__init__(run, number)
        self.settings = cast(NewtonBoosting, run.model).settings
        this_round = cast(NewtonRound, run.model.round_of(number))
        self.gradients, self.hessians = 0.0 - self.residuals, this_round.derivatives(self.column)[1]
        self.member = this_round.member(self.column)
        prunes = self.settings.prunes_afterwards and self.settings.gamma > 0
        self.grown = grow_newton_tree(self.member) if prunes else self.tree
        self.decisions = gamma_decisions(self.grown, self.settings.gamma) if prunes else []
        self.replay = Replay(*self.member, self.grown)

    def at(self, node: int) -> NewtonWorking:
        """The calculation at a node of `grown`."""
        return NewtonWorking(self.replay, node)

    @property
    def pruned(self) -> list[int]:
        return [node for node, is_pruned in self.decisions if is_pruned]

    @property
    def derivative_columns(self) -> Columns:
        return {
            "g": lambda row: signed(self.gradients[row], self.run.decimals),
            "h": lambda row: format_short(self.hessians[row]),
        }


def gradients_caption(working: NewtonRoundWorking) -> RichText:
    meaning = rich("The gradient **g** is the slope of a row's loss, and the Hessian **h** is its curvature.")
    if working.schema.is_regression:
        return sentences(meaning, tr("For the loss ½(y − F)², g = F − y and h = 1."))
    rule = Message("For the log loss, g = p − y and h = {formula}, where y is 1 for {name} and otherwise 0.")
    formula = "2p(1 − p)" if working.model.trees_per_round > 1 else "p(1 − p)"
    return sentences(meaning, rule.rich(formula=formula, name=working.scored_class))


def gradients_section(working: NewtonRoundWorking) -> RichText:
    run, row, decimals = working.run, working.example, working.run.decimals
    estimate, hessian = working.estimates[row], equation(left_side("h"), plain(1))
    columns: Columns = {"y": lambda row: run.figure(working.targets[row])}
    if working.schema.is_regression:
        columns[indexed("F", working.n_before)] = lambda row: run.figure(working.before[row])
    else:
        columns["p"] = lambda row: probability(working.estimates[row])
        twice = [plain(2), TIMES] * (working.model.trees_per_round > 1)
        product = group(*twice, plain(estimate), TIMES, maths.enclosed(one_minus(estimate)))
        hessian = equation(left_side("h"), product, equals(working.hessians[row]))
    difference = group(plain(estimate, decimals), LESS, term(working.targets[row], decimals))
    return lines(
        heading(tr("The gradient and Hessian of row {row}", row=row + 1)),
        NOTHING if working.schema.is_regression else probability_formulas(working),
        equation(left_side("g"), difference, equals(working.gradients[row], decimals)),
        hessian,
        note(tr("In the sums, each g and h is multiplied by its row's weight."))
        if run.is_weighted
        else NOTHING,
        rows_table(
            working.table, working.listed, columns | working.derivative_columns, lambda one: one == row
        ),
    )


def tree_caption(working: NewtonRoundWorking) -> RichText:
    gamma, n_pruned = format_short(working.settings.gamma), len(working.pruned)
    size = rich(
        "The tree grows to **{n} leaf**.", "The tree grows to **{n} leaves**.", n=working.grown.n_leaves
    )
    if not working.settings.gamma:
        return sentences(size, tr("With γ = 0, no split is pruned."))
    if not working.settings.prunes_afterwards:
        return sentences(
            size, tr("With bins, a split is made only if it gains at least γ = {gamma}.", gamma=gamma)
        )
    pruned = Message(
        "From the leaves up, **{n} split** is pruned for gaining less than γ = {gamma}.",
        "From the leaves up, **{n} splits** are pruned for gaining less than γ = {gamma}.",
    )
    none = tr("No split just above the leaves gains less than γ = {gamma}, so none is pruned.", gamma=gamma)
    return sentences(size, pruned.rich(n=n_pruned, gamma=gamma) if n_pruned else none)


def decision_caption(working: NewtonRoundWorking, node: int, is_pruned: bool) -> RichText:
    caption = Message("This split gains **{gain}**, which is at least γ = {gamma}, so it is **kept**.")
    if is_pruned:
        caption = Message("This split gains **{gain}**, which is less than γ = {gamma}, so it is **pruned**.")
    return caption.rich(
        gain=format_short(working.grown.gains[node]), gamma=format_short(working.settings.gamma)
    )


def pruning_section(working: NewtonRoundWorking, decided: Sequence[int] | None = None) -> RichText:
    """List the lowest gains beside γ; or with `decided`, the latest of these nodes."""
    grown, gamma, pruned = working.grown, working.settings.gamma, working.pruned
    inner = [node for node in np.argsort(grown.gains, kind="stable").tolist() if not grown.is_leaf(node)]
    rows = [
        TableRow(
            [
                short_condition(grown.schema, grown.conditions(node)[0], ROOM_IN_A_SENTENCE),
                format_short(grown.gains[node]),
                tr("pruned") if node in pruned else tr("kept"),
            ],
            'class="winner"' * (node == decided[-1] if decided else node in pruned),
        )
        for node in (decided[-_MOST_LISTED:] if decided else inner[:_MOST_LISTED])
    ]
    is_sheltered = any(grown.gains[node] * (1 + 1e-12) < gamma and node not in pruned for node in inner)
    sheltered = tr("A split that gains less than γ stays if a split beneath it is kept.")
    more = tr("These are the {n} lowest gains of {total} splits.", n=len(rows), total=len(inner))
    return lines(
        heading(tr("Each split's gain, against γ = {gamma}", gamma=format_short(gamma))),
        table([tr("Split", context="noun"), tr("Gain"), ""], rows)
        if rows
        else note(tr("The tree has no split.")),
        note(more * (not decided and len(rows) < len(inner)), sheltered * is_sheltered),
        binning_note(working.model),
    )


def leaves_caption(working: NewtonRoundWorking) -> RichText:
    rule, reg_lambda = rich("Each leaf gets the value **w = −G/(H + λ)**."), working.settings.reg_lambda
    if not reg_lambda:
        return sentences(rule, tr("With λ = 0, this is a full Newton step."))
    shrinks = Message("λ = {value} shrinks the values towards 0, and most where H is small.")
    return sentences(rule, shrinks.tr(value=format_short(reg_lambda)))


def leaves_section(working: NewtonRoundWorking) -> RichText:
    shown = working.leaves[:_MOST_LISTED]
    formulas = [value_formula(working.tree, node, is_general=node == shown[0]) for node in shown]
    more = note(tr("These are the first {n} of {total} leaves.", n=len(shown), total=len(working.leaves)))
    return lines(
        heading(tr("The leaf values, from left to right")),
        *formulas,
        more if shown != working.leaves else NOTHING,
    )
