"""A tree's sample of rows in words and formulas: each draw, and then the whole."""

from dataclasses import replace

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.ensembles.bootstrap import LIMIT_OF_DISTINCT_SHARE, Bootstrap
from treetutor.explain.ensembles.boosting import name_rows
from treetutor.explain.scores import row_count
from treetutor.pruning.roles import Role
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
    strong,
    table,
)
from treetutor.text.maths import EQUALS, LESS, ONE, equation, group
from treetutor.text.messages import rich, sentences, tr
from treetutor.text.numbers import format_count, format_number, format_percent

_MOST_ROWS_NAMED = 12


def first_draws(sample: Bootstrap, n_draws: int) -> Bootstrap:
    return replace(sample, draws=sample.draws[:n_draws])


def draw_caption(training: EncodedTable, sample: Bootstrap, draw: int) -> RichText:
    row, schema = int(sample.draws[draw]), training.schema
    target, times = float(training.targets[row]), int(first_draws(sample, draw + 1).counts[row])
    answer = format_number(target) if schema.is_regression else schema.classes[int(target)]
    picked = rich(
        "**Row {row}** ({condition}) is picked at random for tree 1. This is pick {number} of {total}.",
        number=draw + 1,
        total=len(sample.draws),
        row=row + 1,
        condition=f"{schema.target} = {answer}",
    )
    if times > 1:
        return sentences(picked, rich("The bootstrap sample now has **{n} copies** of this row.", n=times))
    return sentences(picked, tr("The row is put back, so it can be drawn again."))


def draw_working(sample: Bootstrap, draw: int) -> RichText:
    so_far = first_draws(sample, draw + 1)
    drawn = [
        strong(format_count(row + 1)) if is_repeat else format_count(row + 1)
        for row, is_repeat in zip(so_far.draws.tolist(), so_far.repeats, strict=True)
    ]
    return lines(
        heading(tr("Rows drawn so far")),
        paragraph(joined(drawn, ", ")),
        _counts_table(so_far, tr("Not drawn yet")),
        heading(tr("The probability that a given row is not drawn yet")),
        equation(_never_drawn(so_far), maths.result(1 - so_far.expected_share)),
        note(tr("At each draw, every training row has the same probability.")),
    )


def sample_caption(sample: Bootstrap, number: int) -> RichText:
    rows, n_out = row_count(sample.n_available, Role.TRAINING), int(sample.out_of_bag.sum())
    if not sample.with_replacement:
        return rich(
            "Tree {number} learns from **all {rows}**. "
            "Extra-trees differ in their random splits, not in their rows.",
            number=number + 1,
            rows=rows,
        )
    return sentences(
        rich(
            "The bootstrap sample of tree {number} contains **{n}** different rows of the {rows}.",
            number=number + 1,
            n=sample.n_available - n_out,
            rows=rows,
        ),
        rich(
            "**{n}** row was never drawn: it is out-of-bag.",
            "**{n}** rows were never drawn: they are out-of-bag.",
            n=n_out,
        )
        if n_out
        else tr("No row is out-of-bag."),
    )


def sample_working(sample: Bootstrap) -> RichText:
    if not sample.with_replacement:
        return paragraph(
            tr("No row is repeated and no row is left out, so there is no out-of-bag error."),
            tr("Bagging and random forests give each tree a bootstrap sample instead."),
        )
    n_rows, left_out = sample.n_available, np.flatnonzero(sample.out_of_bag)
    here, inverse = maths.share(n_rows - len(left_out), n_rows), maths.fraction(ONE, maths.name("e"))
    return lines(
        _counts_table(sample, tr("Out-of-bag")),
        note(rich("Out-of-bag: {rows}.", rows=name_rows(left_out, _MOST_ROWS_NAMED)))
        if 0 < len(left_out) <= _MOST_ROWS_NAMED
        else NOTHING,
        heading(tr("Share of the rows that are in the sample")),
        equation(maths.left_side(tr("This sample")), here, _as_percent(sample.distinct_share)),
        expected_formula(sample),
        equation(
            maths.left_side(tr("Limit")), group(ONE, LESS, inverse), _as_percent(LIMIT_OF_DISTINCT_SHARE)
        ),
        note(tr("The limit is for a very large table, with as many draws as rows.")),
    )


def expected_formula(sample: Bootstrap) -> RichText:
    expected = group(ONE, LESS, _never_drawn(sample))
    return equation(maths.left_side(tr("Expected")), expected, _as_percent(sample.expected_share))


def _counts_table(sample: Bootstrap, not_drawn: str) -> RichText:
    counts = sample.counts[sample.available]
    kinds = {
        not_drawn: counts == 0,
        tr("Drawn once"): counts == 1,
        tr("Twice"): counts == 2,
        tr("More often"): counts > 2,
    }
    return table(list(kinds), [TableRow([row_count(int(flags.sum())) for flags in kinds.values()])])


def _never_drawn(sample: Bootstrap) -> RichText:
    once = maths.enclosed(group(ONE, LESS, maths.share(1, sample.n_available)))
    return maths.power(once, maths.rows(len(sample.draws)))


def _as_percent(share: float) -> RichText:
    written = format_percent(share)
    if written[0] in "<>":
        return group(maths.operator(written[0]), maths.number(written[1:]))
    return group(EQUALS, maths.number(written))
