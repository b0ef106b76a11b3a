"""A node of a Newton tree in captions, formulas and tables: its score, its splits and its value."""

import math
from typing import cast

from treetutor.explain.ensembles.boosting import equals, format_short, plain, sum_formula, term
from treetutor.explain.newton.nodes import GradientSums, NewtonSplit, NewtonWorking
from treetutor.explain.scores import row_count
from treetutor.explain.short_names import ROOM_IN_A_CELL, ROOM_IN_A_SENTENCE, short_column, short_condition
from treetutor.growing.newton import NewtonTreeSettings
from treetutor.splitting.candidates import CandidateStatus
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    lines,
    note,
    paragraph,
    strong,
    table,
    tagged,
)
from treetutor.text.maths import (
    EQUALS,
    LESS,
    NEGATIVE,
    PLUS,
    TWO,
    bracketed,
    equation,
    fraction,
    group,
    left_side,
)
from treetutor.text.messages import Message, rich, sentences, tr
from treetutor.tree.arrays import Stop
from treetutor.tree.newton import NewtonTree

_G, _H, _LAMBDA = maths.name("G"), maths.name("H"), maths.name("λ")
_NO_SPLIT = {
    CandidateStatus.ALL_MISSING: Message("all values missing"),
    CandidateStatus.ONE_VALUE: Message("only one value"),
    CandidateStatus.TOO_FEW_ROWS: Message("too few rows or too little H"),
}
_WHY_LEAF = {
    Stop.PURE: Message("All its rows have the same −g/h, so no split can gain anything."),
    Stop.MAX_DEPTH: Message("It is at the maximum depth."),
    Stop.TOO_FEW_ROWS: Message("Its H is too small for each side to reach the minimum child weight."),
    Stop.NO_VALID_SPLIT: Message("No attribute has an allowed split."),
    Stop.NO_GAIN: Message("No split has a gain above 0."),
    Stop.MIN_GAIN: Message("The best gain is less than γ. With bins, that stops the growth at once."),
    Stop.MAX_LEAVES: Message("The tree already has its maximum number of leaves."),
    Stop.PRUNED: Message("Its split was pruned, because the gain was less than γ."),
}


def split_name(working: NewtonWorking, split: NewtonSplit, room: int = 2 * ROOM_IN_A_SENTENCE) -> str:
    if split.isolates_missing:
        name = short_column(working.schema, working.schema.names[split.index], room // 2)
        return tr("{attribute}: known or missing", attribute=name)
    return short_condition(working.schema, split.conditions[0], room)


def sums_caption(working: NewtonWorking) -> RichText:
    g, h, score = map(format_short, working.sums)
    return rich(
        "This node has {rows}, with G = **{g}** and H = **{h}**. Its score is **{score}**.",
        rows=row_count(len(working.rows)),
        g=g,
        h=h,
        score=score,
    )


def sums_section(working: NewtonWorking) -> RichText:
    return lines(
        heading(tr("Add up the gradients and the Hessians")),
        sum_formula("G", working.gradients, working.sums.gradient),
        sum_formula("H", working.hessians, working.sums.hessian),
        _score(working, tr("Score"), working.sums, fraction(maths.power(_G, TWO), group(_H, PLUS, _LAMBDA))),
        _alpha_note(working.replay.choices.reg_alpha),
    )


def split_caption(working: NewtonWorking, split: NewtonSplit) -> RichText:
    name, gain = strong(split_name(working, split)), format_short(split.gain)
    if split is not working.splits[0]:
        return rich("The split {split} would gain **{gain}**.", split=name, gain=gain)
    tie = tr(
        "{n} other attribute ties, and the first wins.",
        "{n} other attributes tie, and the first wins.",
        n=working.n_tied,
    )
    side = (rich("Missing values go **left**."), rich("Missing values go **right**."))[split.default_branch]
    best = rich("The best split is {split}, which gains **{gain}**.", split=name, gain=gain)
    return sentences(best, side if split.n_missing else "", tie * bool(working.n_tied))


def split_section(working: NewtonWorking, split: NewtonSplit) -> RichText:
    left, right, gain = split.chosen
    scores = plain(left.score), group(PLUS, plain(right.score)), group(LESS, plain(working.sums.score))
    return lines(
        heading(split_name(working, split)),
        _directions(split) if split.n_missing and not split.isolates_missing else NOTHING,
        _score(working, tr("Left"), left),
        _score(working, tr("Right"), right),
        equation(left_side(tr("Gain")), *scores, equals(gain)),
        note(tr("Gain = left score + right score − node score. As in XGBoost's program, there is no ½.")),
        _alpha_note(working.replay.choices.reg_alpha),
    )


def candidates_table(working: NewtonWorking, most: int, n_clickable: int = 0) -> RichText:
    """List each attribute's best split. With missing values, it has a gain for each direction."""
    has_missing, rows = any(one.n_missing for one in working.splits[:most]), []
    for place, split in enumerate(working.splits[:most]):
        gains = [_gain(one.gain, one is split.chosen) for one in split.directions]
        attributes = 'class="winner"' * (not place) + f' data-choice="{split.index}" tabindex="0"' * (
            place < n_clickable
        )
        if has_missing and not split.n_missing:
            gains = [_gain(split.gain, True)] * 2
        cells = gains if has_missing else [format_short(split.gain)]
        rows.append(TableRow([split_name(working, split, 2 * ROOM_IN_A_CELL), *cells], attributes))
    for one in working.without_split[: most - len(rows)]:
        name = short_column(working.schema, one.attribute.name, ROOM_IN_A_CELL)
        rows.append(TableRow([name, str(_NO_SPLIT[one.status])], 'class="out"'))
    if n_more := len(working.splits) + len(working.without_split) - len(rows):
        rows.append(
            TableRow([tr("and {n:,} more attribute", "and {n:,} more attributes", n=n_more)], 'class="out"')
        )
    titles = [tr("Gain, missing left"), tr("Gain, missing right")] if has_missing else [tr("Gain")]
    return table([tr("Best split of each attribute"), *titles], rows)


def why_leaf(working: NewtonWorking) -> str:
    stop = working.tree.stop(working.node)
    if len(working.rows) == 1:
        return tr("It has only one row.")
    if stop == Stop.MIN_GAIN and not cast(NewtonTreeSettings, working.replay.settings).min_split_gain:
        return tr("No split gains more than 0.000001, which is XGBoost's minimum.")
    return str(_WHY_LEAF[stop])


def value_formula(tree: NewtonTree, node: int, is_general: bool = True) -> RichText:
    if tree.is_too_light:
        return note(tr("H is less than the minimum child weight, so the value is 0."))
    top = _shrunk(float(tree.gradient_sums[node]), tree.reg_alpha)
    bottom = group(plain(tree.weight(node)), PLUS, plain(tree.reg_lambda))
    general = [group(NEGATIVE, fraction(_G, group(_H, PLUS, _LAMBDA)), EQUALS)] * is_general
    value = equals(float(tree.outputs[node, 0]))
    return equation(left_side("w"), *general, group(NEGATIVE, fraction(top, bottom)), value)


def node_text(working: NewtonWorking) -> RichText:
    """The whole calculation, for a terminal."""
    blocks = [paragraph(sums_caption(working)), sums_section(working)]
    if working.was_searched:
        blocks.append(candidates_table(working, len(working.schema.attributes)))
        blocks += [
            lines(split_caption(working, one), split_section(working, one)) for one in working.splits[:1]
        ]
    if working.tree.is_leaf(working.node):
        blocks.append(paragraph(tr("This node is a leaf."), why_leaf(working)))
        blocks.append(value_formula(cast(NewtonTree, working.tree), working.node))
    return lines(*blocks)


def _gain(gain: float, is_best: bool) -> RichText:
    written = "–" if math.isinf(gain) else format_short(gain)
    return strong(written) if is_best else tagged("span", written, 'class="lost"')


def _directions(split: NewtonSplit) -> RichText:
    left, right = split.directions
    g, h = (format_short(left.left[part] - right.left[part]) for part in (0, 1))
    other = split.directions[1 - split.default_branch].gain
    rows = tr(
        "The value is missing in {rows}, with G = {g} and H = {h}.", rows=row_count(split.n_missing), g=g, h=h
    )
    if math.isinf(other):
        return note(rows, tr("Only one direction leaves enough H on both sides."))
    instead = Message("They go left. On the right, the gain would be {gain}.")
    if split.default_branch:
        instead = Message("They go right. On the left, the gain would be {gain}.")
    return note(rows, instead.tr(gain=format_short(other)))


def _shrunk(gradient: float, alpha: float) -> RichText:
    """Write G, with α taken off its size."""
    if not alpha:
        return term(gradient)
    if abs(gradient) <= alpha:
        return plain(0)
    return bracketed(plain(gradient), LESS if gradient > 0 else PLUS, plain(alpha))


def _score(working: NewtonWorking, name: str, sums: GradientSums, general: RichText = NOTHING) -> RichText:
    choices = working.replay.choices
    base = _shrunk(sums.gradient, choices.reg_alpha)
    top = RichText(f"{base.text}²", maths.power(base, TWO).html)
    numbers = fraction(top, group(plain(sums.hessian), PLUS, plain(choices.reg_lambda)))
    return equation(
        left_side(name), *[group(general, EQUALS)] * bool(general.text), numbers, equals(sums.score)
    )


def _alpha_note(alpha: float) -> RichText:
    return (
        note(tr("G is first moved towards 0 by α = {alpha}.", alpha=format_short(alpha)))
        if alpha
        else NOTHING
    )
