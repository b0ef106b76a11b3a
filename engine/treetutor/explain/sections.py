"""A node's working in words and formulas, one section for each beat."""

from itertools import combinations

import numpy as np

from treetutor.explain import c50_growing, formulas
from treetutor.explain.captions import brief_answer, brief_condition, make_up
from treetutor.explain.numbers import (
    MEASURE_NAMES,
    MEASURE_SYMBOLS,
    amount,
    class_counts,
    counted,
    figure,
    percent,
    rows_in,
    target_figure,
)
from treetutor.explain.reasons import STOP_NAMES, why_leaf, why_not, why_this_prediction
from treetutor.explain.working import Candidate, Split, Totals, Working
from treetutor.explain.writing import (
    NOTHING,
    Part,
    Row,
    Written,
    folded,
    heading,
    joined,
    lines,
    listed,
    note,
    paragraph,
    say,
    strong,
    table,
    tagged,
)
from treetutor.splitting.candidates import Verdict
from treetutor.splitting.choices import Categories, Cuts, Ranking
from treetutor.splitting.groupings import MOST_LEVELS_FOR_EVERY_SUBSET
from treetutor.tree.arrays import Gaps, Stop
from treetutor.tree.conditions import write_value

_MOST_CONDITIONS = 6
_MOST_BRANCHES = 12
_MOST_LEVELS_TO_LIST_GROUPINGS = 4


def rows_section(working: Working) -> Written:
    tree, totals, schema = working.tree, working.totals, working.schema
    path = tree.path(working.node)[1:]
    conditions = [brief_condition(tree.condition_into(node)) for node in path[-_MOST_CONDITIONS:]]
    if len(path) > _MOST_CONDITIONS:
        conditions.insert(0, counted(len(path) - _MOST_CONDITIONS, "earlier test"))
    where = (
        paragraph("Those with {}.", listed(conditions, 7))
        if path
        else paragraph("Every row that the tree learns from.")
    )
    if schema.is_regression:
        targets = working.replay.table.targets[working.rows]
        spread = (target_figure(tree, value) for value in (targets.min(), targets.max(), totals.mean))
        content = paragraph("{} runs from {} to {}, with a mean of {}.", schema.target, *spread)
    else:
        content = table(
            [schema.target, "Weight" if working.tree.is_weighted else "Rows", "Share"],
            [
                Row([schema.classes[index], amount(count), percent(count / totals.weight)])
                for index in schema.display_order
                if (count := totals.counts[index]) > 0 or len(schema.classes) <= 4
            ],
        )
    weighted = (
        note("Rows carry weights here, so every count is a sum of weights.")
        if working.tree.is_weighted
        else NOTHING
    )
    return lines(
        heading("Rows here"), where, content, _fractional_rows(working), weighted, _borrowing(working)
    )


def _fractional_rows(working: Working) -> Written:
    parts = working.fractions[working.fractions < 1]
    if not len(parts):
        return NOTHING
    return note(
        "Only a part of {} is here, {} in all. A row that lacks a value tested above goes down every branch, "
        "divided in proportion to the rows that had the value.",
        counted(len(parts), "row"),
        amount(float(parts.sum())),
    )


def _borrowing(working: Working) -> Written:
    """Said once, at the root."""
    if not working.node and (winnowed := working.replay.settings.winnowed):
        return note("Winnowing has removed {}.", listed(winnowed))
    if working.node or working.replay.choices.categories != Categories.BRANCH_EACH:
        return NOTHING
    borrowed = []
    if not all(attribute.is_category for attribute in working.schema.attributes):
        borrowed.append("thresholds for numbers")
    if working.replay.table.has_gaps:
        borrowed.append("fractional rows for missing values")
    if not borrowed:
        return NOTHING
    return note("ID3 knows only complete categories. For this table it borrows C4.5's {}.", listed(borrowed))


def impurity_section(working: Working) -> Written:
    name = MEASURE_NAMES[working.tree.measure]
    title = heading(f"{name[0].upper()}{name[1:]} here")
    if working.schema.is_regression:
        return lines(title, formulas.variance_formulas(working))
    return lines(title, formulas.impurity_formula(working.tree, working.totals))


def impurity_meaning(working: Working) -> Written:
    schema = working.schema
    if schema.is_regression:
        return note("Variance is the average squared distance from the mean. It is 0 when all rows agree.")
    n_classes = len(schema.classes)
    meaning, most = {
        "entropy": (
            "Entropy is how many bits it takes, on average, to tell a row's class.",
            np.log2(n_classes),
        ),
        "gini": (
            "Gini impurity is the chance that two rows drawn at random differ in class.",
            1 - 1 / n_classes,
        ),
        "error": ("The error rate is the share of rows outside the largest class.", 1 - 1 / n_classes),
    }[working.tree.measure]
    return note(
        "{} It is 0 when all rows agree, and {} when the {} classes are equally common.",
        meaning,
        amount(most),
        amount(n_classes),
    )


def candidates_table(working: Working) -> Written:
    """Each row names its attribute's index, for the player to select by."""
    gain = "Net gain" if any(one.penalty > 0 for one in working.candidates) else "Gain"
    header = ["Attribute", "Left over", gain, *(["Split info", "Ratio"] if working.uses_ratio else []), ""]
    top = max((one.score for one in working.candidates if one.has_split), default=0.0)
    rows = []
    for candidate in working.candidates:
        if not candidate.has_split:
            rows.append(Row([candidate.attribute.name, why_not(working, candidate)], 'class="out"'))
            continue
        split = working.split(candidate.index)
        name = candidate.attribute.name if candidate.attribute.is_category else str(split.conditions[0])
        figures = [split.left_over, candidate.gain]
        if working.uses_ratio:
            figures += [candidate.split_information, candidate.score]
        cells: list[Part] = [name, *map(figure, figures), _standing(working, candidate, top)]
        kind = "winner" if candidate is working.winner else "barred" if candidate.verdict else ""
        rows.append(Row(cells, f'class="{kind}" data-choice="{candidate.index}" tabindex="0"'))
    return table(header, rows)


def _standing(working: Working, candidate: Candidate, top: float) -> Written:
    if candidate.verdict != Verdict.VALID:
        brief = {
            Verdict.BELOW_AVERAGE: "low gain",
            Verdict.PENALISED: "no gain",
            Verdict.NO_GAIN: "no gain",
            Verdict.TOO_MANY_BRANCHES: "barred",
            Verdict.MANY_VALUED: "barred",
        }
        reason = why_not(working, candidate)
        return Written(reason, f'<small title="{reason}">{brief[candidate.verdict]}</small>')
    length = 100 * candidate.score / top if top > 0 else 0
    word = "winner" if candidate is working.winner else "tied" if candidate in working.tied else ""
    return Written(word, f'<span class="bar" style="width:{length:.0f}%"></span>')


def selection_note(working: Working) -> Written:
    if working.has_floor:
        return c50_growing.floor_note(working)
    average = working.examination.average_gain
    if working.replay.choices.ranking != Ranking.RATIO_AMONG_AVERAGE_GAIN or np.isnan(average):
        return NOTHING
    many = [
        one.attribute.name
        for one in working.candidates
        if working.replay.training.many_valued[one.index] and one.has_split
    ]
    aside = say(", not counting many-valued {}", listed(many, 3)) if many else NOTHING
    return note("To win, a gain must be at least the average, {}{}.", figure(average), aside)


def candidate_section(working: Working, candidate: Candidate) -> Written:
    split = working.split(candidate.index)
    blocks = [heading(f"Working for {candidate.attribute.name}"), _branches(working, split)]
    if split.unknown_weight:
        blocks.append(
            note(
                "It is missing in {}, so the gain is found on the rest, {}, and scaled by their share.",
                rows_in(working.tree, split.unknown_weight),
                _described(working, split.known),
            )
        )
    blocks.append(formulas.gain_formula(working, candidate, split))
    if candidate.penalty:
        why, cost = c50_growing.charge(working, candidate)
        blocks += [why, formulas.penalty_formula(candidate, cost)]
    if working.uses_ratio:
        blocks.append(formulas.ratio_formulas(working, candidate, split))
    if candidate.verdict != Verdict.VALID:
        blocks.append(note("It cannot win: {}.", why_not(working, candidate)))
    return lines(*blocks, _search(working, candidate), _branch_formulas(working, split))


def _described(working: Working, totals: Totals) -> Written:
    measured = (
        f"{MEASURE_SYMBOLS[working.tree.measure]} = {figure(totals.impurity) if totals.impurity else 0}"
    )
    if working.schema.is_regression:
        return say(
            "{}, mean {}, {}",
            rows_in(working.tree, totals.weight),
            target_figure(working.tree, totals.mean),
            measured,
        )
    if len(totals.counts) > 8:
        return say("{}, {}", rows_in(working.tree, totals.weight), measured)
    return say("{}, {}", class_counts(working.schema, totals.counts), measured)


def _branches(working: Working, split: Split) -> Written:
    filled = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].weight > 0]
    parts = [
        tagged("span", say("{} {}", strong(brief_answer(condition)), _described(working, totals)))
        for condition, totals in filled[:_MOST_BRANCHES]
    ]
    if len(filled) > _MOST_BRANCHES:
        parts.append(tagged("span", f"and {len(filled) - _MOST_BRANCHES} more branches"))
    return tagged("p", joined([say("  {}", part) for part in parts], "\n"), 'class="branches"')


def _branch_formulas(working: Working, split: Split) -> Written:
    mixed = [pair for pair in zip(split.conditions, split.branches, strict=True) if pair[1].impurity > 0]
    if not mixed:
        return NOTHING
    if working.schema.is_regression:
        squares = figure(split.left_over * split.known.weight)
        return note("The squared error left in the branches adds up to {}.", squares)
    blocks = [
        lines(paragraph("{}:", brief_answer(condition)), formulas.impurity_formula(working.tree, totals))
        for condition, totals in mixed[:_MOST_BRANCHES]
    ]
    return folded(f"The {MEASURE_NAMES[working.tree.measure]} of each mixed branch", *blocks)


def _search(working: Working, candidate: Candidate) -> Written:
    """How the attribute's one candidate was found among its many splits."""
    if working.replay.choices.cuts == Cuts.RANDOM:
        return _random_draw(working, candidate)
    if candidate.n_tried == 1:
        return NOTHING
    if not candidate.attribute.is_category:
        return _cuts(working, candidate)
    if candidate.index in working.replay.grouped:
        summary = f"The best of {candidate.n_tried} groupings, found by merging values"
        return folded(summary, c50_growing.merges_table(working, candidate))
    levels = working.levels_present(candidate.index)
    if working.replay.choices.categories == Categories.ONE_AGAINST_REST:
        method, sizes = "each value against the rest", [1]
    else:
        sizes = list(range(1, len(levels) // 2 + 1))
        if len(working.schema.classes) <= 2:
            key = "mean" if working.schema.is_regression else "class share"
            method = f"the cuts of the values in order of {key}"
        elif len(levels) <= MOST_LEVELS_FOR_EVERY_SUBSET:
            method = "every subset"
        else:
            method = "the values in order of each class's share, a shortcut that can miss the best subset"
    summary = f"The best of {candidate.n_tried} groupings tried: {method}"
    if len(levels) > _MOST_LEVELS_TO_LIST_GROUPINGS:
        return note("{}.", summary)
    groups = [
        g for size in sizes for g in combinations(levels, size) if 2 * size < len(levels) or levels[0] in g
    ]
    splits = [working.split_off(candidate.index, group) for group in groups]
    rows = [Row([*(side.answer for side in one.conditions), figure(one.left_over)]) for one in splits]
    every = (
        note("For comparison, all {} groupings:", amount(len(rows)))
        if len(rows) > candidate.n_tried
        else NOTHING
    )
    return folded(summary, every, table(["One side", "The other", "Left over"], rows))


def _cuts(working: Working, candidate: Candidate) -> Written:
    _, gains = working.cut_gains(candidate.index)
    n_best = int((gains >= gains.max() - working.examination.sample.tolerance).sum())
    tie = f": {n_best} of them tie, and the lowest is taken" if n_best > 1 else ""
    bins = working.replay.table.bins if working.replay.choices.cuts == Cuts.BINNED else None
    where = " between bins" if bins and candidate.index in bins.merged else ""
    return note("The best of {} cuts{}{}.", amount(candidate.n_tried), where, tie)


def _random_draw(working: Working, candidate: Candidate) -> Written:
    if candidate.attribute.is_category:
        return note("This one grouping was drawn at random; no other was tried.")
    column = working.column(candidate.index)
    ends = (write_value(candidate.attribute, float(end)) for end in (np.nanmin(column), np.nanmax(column)))
    return note("This one cut was drawn at random between {} and {}; no other was tried.", *ends)


def split_section(working: Working) -> Written:
    tree, node = working.tree, working.node
    children = list(zip(tree.conditions(node), tree.children(node), strict=True))
    rows = [
        Row(
            [
                brief_answer(condition),
                amount(tree.weight(child)),
                _content(working, child),
                figure(tree.impurity(child)),
            ]
        )
        for condition, child in children[: 4 * _MOST_BRANCHES]
    ]
    if len(children) > len(rows):
        rows.append(Row([f"and {len(children) - len(rows)} more"]))
    content = "Mean" if working.schema.is_regression else "Classes"
    header = [
        "Branch",
        "Weight" if working.tree.is_weighted else "Rows",
        content,
        MEASURE_SYMBOLS[tree.measure],
    ]
    return lines(heading(f"Split on {tree.attribute(node).name}"), table(header, rows), _gaps(working))


def _content(working: Working, node: int) -> Written:
    tree = working.tree
    if tree.weight(node) == 0:
        return say("none")
    if working.schema.is_regression:
        return say("{}", target_figure(tree, float(tree.outputs[node, 0])))
    counts = tuple(tree.arrays.tallies[node].tolist())
    return make_up(tree, Totals(tree.weight(node), counts, 0.0, 0.0))


def _gaps(working: Working) -> Written:
    tree, node = working.tree, working.node
    split, *surrogates = tree.tests(node)
    n_gaps = int(np.isnan(working.column(split.attribute)).sum())
    lacking = (
        say("{} is missing in {}.", tree.attribute(node).name, counted(n_gaps, "row")) if n_gaps else NOTHING
    )
    if tree.arrays.gaps == Gaps.FRACTIONS:
        if not n_gaps:
            return NOTHING
        shares = [tree.weight(child) / tree.weight(node) for child in tree.children(node)]
        parts = listed([figure(share) for share in shares if share > 0])
        return note("{} Each goes down every branch that has rows, in parts of {}.", lacking, parts)
    fallback = "goes to the larger side, or stays here if the sides are equal"
    if n_gaps and not working.replay.settings.surrogates:
        return note("{} This tree has no surrogates, so such a row {}.", lacking, fallback)
    if not surrogates:
        return (
            note("{} No other attribute imitates this split, so such a row {}.", lacking, fallback)
            if n_gaps
            else NOTHING
        )
    rows = [
        Row([brief_condition(tree.conditions_of(test, 2)[0]), percent(test.agreement)]) for test in surrogates
    ]
    return lines(
        heading("Surrogate splits"),
        note(
            "{}",
            joined(
                [
                    lacking,
                    f"A row without it follows the first surrogate that it can answer, or else {fallback}.",
                ],
                " ",
            ),
        ),
        table([f"In place of {brief_condition(tree.conditions(node)[0])}", "Agreement"], rows),
    )


def leaf_section(working: Working) -> Written:
    return lines(
        heading(f"Leaf: {STOP_NAMES[working.stop].lower()}"),
        paragraph("Growing stops because {}. {}", why_leaf(working), why_this_prediction(working)),
        NOTHING if working.stop == Stop.EMPTY else _fractional_rows(working),
    )
