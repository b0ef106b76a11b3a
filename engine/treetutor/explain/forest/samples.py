"""A tree's sample of rows in words and formulas: each draw, and then the whole."""

from dataclasses import replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE, Bootstrap
from treetutor.explain.ensembles.boosting import ONE, name_rows
from treetutor.text import maths
from treetutor.text.markup import (
    NOTHING,
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    note,
    paragraph,
    say,
    strong,
    table,
)
from treetutor.text.maths import EQUALS, LESS, equation, group
from treetutor.text.numbers import counted, format_count, format_number, format_percent

_MOST_ROWS_NAMED = 12


def first_draws(sample: Bootstrap, n_draws: int) -> Bootstrap:
    return replace(sample, draws=sample.draws[:n_draws])


def draw_caption(training: EncodedTable, sample: Bootstrap, draw: int) -> RichText:
    row, schema = int(sample.draws[draw]), training.schema
    target = float(training.targets[row])
    answer = format_number(target) if schema.is_regression else schema.classes[int(target)]
    opening = say(
        "Draw {} of {} picks {} ({} = {})",
        format_count(draw + 1),
        format_count(len(sample.draws)),
        strong(f"row {format_count(row + 1)}"),
        schema.target,
        answer,
    )
    times = int(first_draws(sample, draw + 1).counts[row])
    if times > 1:
        return say(
            "{} {}, so tree 1's sample now holds {} copies of it.",
            opening,
            strong("again"),
            format_count(times),
        )
    return say("{} for tree 1, and puts it back, so it can be drawn again.", opening)


def draw_working(sample: Bootstrap, draw: int) -> RichText:
    so_far = first_draws(sample, draw + 1)
    drawn = [
        strong(format_count(row + 1)) if is_repeat else format_count(row + 1)
        for row, is_repeat in zip(so_far.draws.tolist(), so_far.repeats, strict=True)
    ]
    return lines(
        heading("Which rows have been drawn"),
        paragraph("{}", joined(drawn, ", ")),
        _counts_table(so_far, "Not drawn yet"),
        heading("The chance that a given row is not drawn yet"),
        equation(_missed(so_far), maths.result(1 - so_far.expected_share)),
        note(
            "Every draw picks any of the {} with the same chance.",
            counted(sample.n_available, "training row"),
        ),
    )


def sample_caption(sample: Bootstrap, number: int) -> RichText:
    tree, n_out = f"Tree {format_count(number + 1)}", int(sample.out_of_bag.sum())
    if not sample.with_replacement:
        return say(
            "{} takes {}, once each: extra-trees differ by their random cuts, not by their rows.",
            tree,
            strong(f"all {counted(sample.n_available, 'training row')}"),
        )
    return say(
        "{}'s sample of {} holds {} of the {}, and leaves {}.",
        tree,
        counted(len(sample.draws), "draw"),
        strong(format_count(sample.n_available - n_out)),
        counted(sample.n_available, "training row"),
        strong(f"{format_count(n_out) if n_out else 'none'} out of bag"),
    )


def sample_working(sample: Bootstrap) -> RichText:
    if not sample.with_replacement:
        return lines(
            heading("The whole sample"),
            paragraph("No row is repeated and none is left out, so there is no out-of-bag error."),
            note("Bagging and random forests give each tree a bootstrap sample instead."),
        )
    n_rows, left_out = sample.n_available, np.flatnonzero(sample.out_of_bag)
    named = name_rows(left_out, _MOST_ROWS_NAMED)
    return lines(
        _counts_table(sample, "Out of bag"),
        note("Out of bag: {}.", named) if 0 < len(left_out) <= _MOST_ROWS_NAMED else NOTHING,
        heading("Share of distinct rows"),
        equation(
            maths.left_side("Here"),
            maths.share(n_rows - len(left_out), n_rows),
            _as_percent(sample.distinct_share),
        ),
        expected_formula(sample),
        _limit(sample),
    )


def expected_formula(sample: Bootstrap) -> RichText:
    expected = group(ONE, LESS, _missed(sample))
    return equation(maths.left_side("Expected"), expected, _as_percent(sample.expected_share))


def _limit(sample: Bootstrap) -> RichText:
    inverse = maths.fraction(ONE, maths.name("e"))
    limit = equation(
        maths.left_side("Limit"), group(ONE, LESS, inverse), _as_percent(LIMIT_OF_DISTINCT_SHARE)
    )
    condition = "" if len(sample.draws) == sample.n_available else ", if it draws as many as it has rows"
    return lines(limit, note("The limit is for a very large table{}.", condition))


def _counts_table(sample: Bootstrap, not_drawn: str) -> RichText:
    counts = sample.counts[sample.available]
    kinds = {
        not_drawn: counts == 0,
        "Drawn once": counts == 1,
        "Twice": counts == 2,
        "More often": counts > 2,
    }
    return table(
        ["", *kinds], [TableRow(["Rows", *(format_count(int(flags.sum())) for flags in kinds.values())])]
    )


def _missed(sample: Bootstrap) -> RichText:
    once = maths.enclosed(group(ONE, LESS, maths.share(1, sample.n_available)))
    return maths.power(once, maths.rows(len(sample.draws)))


def _as_percent(share: float) -> RichText:
    written = format_percent(share)
    if written[0] in "<>":
        return group(maths.operator(written[0]), maths.number(written[1:]))
    return group(EQUALS, maths.number(written))
