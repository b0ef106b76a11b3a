"""The bias of gain towards an attribute with many values, and what gain ratio and C4.5 do about it."""

import math
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable
from treetutor.drawing.palette import class_styles
from treetutor.explain.growing import formulas
from treetutor.explain.growing.reasons import why_rejected
from treetutor.explain.working import Candidate, Totals, Working
from treetutor.growing.settings import Settings
from treetutor.teaching.impurity.from_counts import impurity_of_counts, root_working
from treetutor.text.markup import (
    RichText,
    TableRow,
    heading,
    joined,
    lines,
    paragraph,
    table,
    tagged,
)
from treetutor.text.messages import named, rich, tr
from treetutor.text.numbers import format_number

_DOTS = {"circle": "●", "square": "■", "triangle-up": "▲", "diamond": "◆"}


class NoiseScore(NamedTuple):
    """What a column of noise scores on average."""

    n_values: int
    gain: float
    ratio: float


def expected_noise_score(positives: int, negatives: int, n_values: int) -> NoiseScore:
    """The expected gain and gain ratio of a random split into `n_values` even branches, computed exactly."""
    n_rows = positives + negatives
    sizes = [len(range(first, n_rows, n_values)) for first in range(n_values)]
    weighted_impurity = sum(
        size
        / n_rows
        * math.comb(positives, drawn)
        * math.comb(negatives, size - drawn)
        / math.comb(n_rows, size)
        * impurity_of_counts("entropy", (drawn, size - drawn))
        for size in sizes
        for drawn in range(size + 1)
    )
    gain = impurity_of_counts("entropy", (positives, negatives)) - weighted_impurity
    return NoiseScore(n_values, gain, gain / impurity_of_counts("entropy", sizes))


class ManyValuesBias:
    """The root's scores in a two-class table of categories, whose attribute `name` identifies each row."""

    def __init__(self, table: EncodedTable, name: str) -> None:
        self.name, self.index = name, table.schema.index_of(name)
        self.by_gain = root_working(table, Settings("id3", max_depth=1))
        self.by_ratio = root_working(table, Settings("id3", "gain_ratio", max_depth=1))
        self.by_c45 = root_working(table, Settings("c45", max_depth=1))

    def rival(self, working: Working) -> Candidate:
        """The best of the other attributes."""
        return next(one for one in working.candidates if one.index != self.index)

    def noise_scores(self) -> list[NoiseScore]:
        positives, negatives = map(round, self.by_gain.totals.counts)
        return [
            expected_noise_score(positives, negatives, n_values)
            for n_values in range(2, positives + negatives + 1)
        ]

    def caption(self) -> RichText:
        return rich(
            "{attribute} has a different value in every row, so every branch is pure and its gain, "
            "**{gain} bits**, is the highest possible. But it cannot help to predict a new row.",
            attribute=named(self.name),
            gain=format_number(self.by_gain.by_attribute[self.index].gain),
        )

    def picture(self) -> RichText:
        """Each attribute's branches, a dot for each row, beside its scores."""
        rows = [
            TableRow(
                [
                    tagged("span", one.attribute.name, 'style="white-space:nowrap"'),
                    joined(map(self._dots, self.by_ratio.split(one.index).branches), " "),
                    _bar(self.by_gain, one.index),
                    format_number(self.by_ratio.by_attribute[one.index].split_information),
                    _bar(self.by_ratio, one.index),
                ],
                'class="best"' if one.index == self.index else "",
            )
            for one in self.by_gain.candidates
        ]
        key = ", ".join(f"{_DOTS[one.shape]} {one.label}" for one in class_styles(self.by_gain.schema))
        return table(
            [
                tr("Attribute"),
                tr("Branches: {classes}", classes=key),
                tr("Gain"),
                tr("Split information"),
                tr("Gain ratio"),
            ],
            rows,
        )

    def story(self) -> RichText:
        """The text on why gain ratio only reduces the bias, and how C4.5 avoids it."""
        ratio, rival = self.by_ratio.by_attribute[self.index], self.rival(self.by_ratio)
        return lines(
            heading(tr("Gain ratio reduces the bias, but does not remove it")),
            paragraph(
                tr(
                    "Gain ratio is the gain divided by the split information, which is the entropy of the "
                    "branch sizes."
                ),
                rich(
                    "It is **{ratio}** for {attribute}, and {other_ratio} for {other}.",
                    ratio=format_number(ratio.score),
                    attribute=named(self.name),
                    other_ratio=format_number(rival.score),
                    other=named(rival.attribute.name),
                ),
            ),
            formulas.ratio_formulas(self.by_ratio, ratio, self.by_ratio.split(self.index)),
            heading(tr("C4.5 has another rule that helps")),
            paragraph(
                rich(
                    "C4.5 does not allow the split on {attribute}: {reason}. It splits on {other} instead.",
                    attribute=named(self.name),
                    reason=why_rejected(self.by_c45, self.by_c45.by_attribute[self.index]),
                    other=named(self.rival(self.by_c45).attribute.name),
                )
            ),
        )

    def _dots(self, branch: Totals) -> RichText:
        runs = [
            (one.colour, _DOTS[one.shape] * round(branch.counts[one.code]))
            for one in class_styles(self.by_gain.schema)
        ]
        dots = "".join(f'<span style="color:{colour}">{run}</span>' for colour, run in runs)
        box = "display:inline-block;margin:2px 0;padding:0 0.3em;border:1px solid #8888;border-radius:6px"
        return RichText("".join(run for _, run in runs), f'<span style="{box}">{dots}</span>')


def _bar(working: Working, index: int) -> RichText:
    score = working.by_attribute[index].score
    length = 7 * score / working.candidates[0].score
    colour = ";background:var(--accent)" if working.by_attribute[index] is working.winner else ""
    bar = f'<span class="bar" style="display:inline-block;width:min({length:.2f}em,{length:.2f}vw){colour}">'
    return RichText(format_number(score), f"{format_number(score)} {bar}</span>")
