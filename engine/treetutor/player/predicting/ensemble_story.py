"""One row put to each tree of an ensemble in turn, as a story for the player."""

import numpy as np

from treetutor.drawing.palette import ACCENT, NEUTRAL, NUMBER_COLOUR, class_styles
from treetutor.drawing.plane import PlotArea, centred_text
from treetutor.drawing.shapes import box, markers, text, width_in_ems
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.predicting.path import RowRouting
from treetutor.explain.predicting.row import SourceRow, compare_with_actual, row_name, row_section
from treetutor.explain.predicting.steps import branch_into, path_table, visit_caption
from treetutor.explain.short_names import short_class, short_condition
from treetutor.player.ensembles.rounds import NARROW, WIDE, CanvasStory, Chapter, Layer, RoundStep
from treetutor.player.panes.goal import ENSEMBLE_LEARNS, goal
from treetutor.text.markup import lines, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number

# On a phone the path is above the totals, and the working beneath has the tests that it leaves out.
_PATH = {WIDE: PlotArea(0, 0, 270, 450), NARROW: PlotArea(0, 0, 400, 176)}
_TOTALS = {WIDE: PlotArea(294, 0, 326, 450), NARROW: PlotArea(0, 184, 400, 226)}
_PITCH, _TOP, _ANSWER_HEIGHT = 46, 34, 50
_TEXT = 17


class EnsemblePredictionStory(CanvasStory):
    """A step to introduce the row, one for each tree, and one for the result."""

    def __init__(self, key: str, working: PredictionWorking, origin: SourceRow | None) -> None:
        self._working, self._origin = working, origin
        super().__init__(key, working.schema, [1] * (len(working.parts) + 2))
        self.goal = goal(working.ensemble.training, ENSEMBLE_LEARNS).html

    def chapter(self, number: int) -> Chapter:
        working, origin, n_trees = self._working, self._origin, len(self._working.parts)
        whole = PlotArea(0, 0, *self.canvas)
        if number == 0:
            caption = working.opening_caption(row_name(origin))
            panel = row_section(working.path(0), origin, working.ensemble.trees)
            return Chapter(tr("Start"), [RoundStep("", caption, panel)], [Layer(_totals(working, 0, whole))])
        if number > n_trees:
            truth = compare_with_actual(working.schema, working.prediction, origin)
            phase = RoundStep("", working.result_caption(), lines(working.result_working(), truth))
            return Chapter(tr("Result"), [phase], [Layer(_totals(working, n_trees, whole))])
        member = number - 1
        path = working.path(member)
        untested = [
            visit
            for visit in map(path.visit, path.nodes)
            if visit.move not in (RowRouting.BY_TEST, RowRouting.AT_LEAF)
        ]
        panel = lines(
            working.tree_working(member),
            path_table(path, working.parts[member].node),
            *(note(visit_caption(path, visit)) for visit in untested[-1:]),
        )
        return Chapter(
            tr("Tree {number} of {total}", number=number, total=n_trees),
            [RoundStep("", working.tree_caption(member), panel)],
            [
                Layer(
                    _path(working, member, _PATH[self.canvas])
                    + _totals(working, number, _TOTALS[self.canvas])
                )
            ],
        )


def _path(working: PredictionWorking, number: int, area: PlotArea) -> str:
    """The tests that the row passed, one beneath another, down to the tree's answer."""
    path, part, middle = working.path(number), working.parts[number], area.width / 2
    below_root = path.tree.path(part.node)[1:]
    n_places = int((area.height - _TOP - _ANSWER_HEIGHT) // _PITCH)
    drawn = below_root if len(below_root) <= n_places else below_root[1 - n_places :]
    labels = [
        short_condition(working.schema, branch_into(path, node), area.width / (_TEXT - 1), width_in_ems)
        for node in drawn
    ]
    if len(below_root) > len(labels):
        labels.insert(0, tr("{n} earlier split", "{n} earlier splits", n=len(below_root) - len(labels)))
    bottom, colour = _TOP + _PITCH * len(labels), NUMBER_COLOUR
    if path.tree.schema.classes:
        colour = next(one.colour for one in class_styles(working.schema) if one.code == part.answer)
    parts = [
        centred_text(member_title(working.ensemble, number), middle, 20, _TEXT + 1, area.width, bold=True),
        f'<path d="M{middle} {_TOP}V{bottom}" stroke="{ACCENT}" stroke-width="4"/>',
    ]
    for place, label in enumerate(labels):
        top = _TOP + _PITCH * place
        parts.append(box(0, top, area.width, 32, f'class="card" rx="12" fill="#FFFFFF" stroke="{NEUTRAL}"'))
        parts.append(centred_text(label, middle, top + 22, _TEXT - 1, np.inf))
    tint = f'rx="10" fill="{colour}" fill-opacity="0.13" stroke="{colour}" stroke-width="2"'
    parts.append(box(30, bottom, area.width - 60, _ANSWER_HEIGHT, tint))
    answer = centred_text(
        working.answer(number), middle, bottom + 33, 22, area.width - 70, working.schema.classes, bold=True
    )
    return "".join(parts) + answer


def _totals(working: PredictionWorking, n_trees: int, area: PlotArea) -> str:
    total = working.total_name if working.schema.classes else tr("Prediction")
    title = tr("{total} after {n} tree", "{total} after {n} trees", total=total, n=n_trees)
    draw = _bars if working.schema.classes else _line
    above = centred_text(title, area.left + area.width / 2, 20, _TEXT + 1, area.width + 40, bold=True)
    return f'<g transform="translate(0 {area.top})">{above}{draw(working, n_trees, area)}</g>'


def _bars(working: PredictionWorking, n_trees: int, area: PlotArea) -> str:
    """Draw each class's total, on one scale throughout so that the bars are seen to grow."""
    totals = working.totals[:, working.shown]
    low, high = min(float(totals.min()), 0), max(float(totals.max()), 0)
    scale, pitch = area.width / ((high - low) or 1), min((area.height - _TOP) / len(working.shown), 90)
    thickness = max(pitch - 40, 4)
    zero, styles, parts = area.left - low * scale, {one.code: one for one in class_styles(working.schema)}, []
    for line, (place, total) in enumerate(zip(working.shown, totals[n_trees].tolist(), strict=True)):
        style, top = styles[working.columns[place]], _TOP + line * pitch
        name = short_class(working.schema, style.code, (area.width - 110) / _TEXT, width_in_ems)
        parts += [
            markers(style.shape, style.colour, [(area.left + 7, top + 16)], 7),
            text(f"{name}: {working.total_text(total)}", area.left + 20, top + 22, _TEXT + 1),
            box(area.left, top + 30, area.width, thickness, f'fill="{NEUTRAL}" fill-opacity="0.2"'),
            box(
                zero + min(total, 0) * scale,
                top + 30,
                abs(total) * scale,
                thickness,
                f'fill="{style.colour}"',
            ),
            f'<path class="mark" stroke="#000000" d="M{zero:.1f} {top + 27:.1f}v{thickness + 6:.1f}"/>',
        ]
    return "".join(parts)


def _line(working: PredictionWorking, n_trees: int, area: PlotArea) -> str:
    """The running prediction; and, unless they are corrections to it, each tree's answer as a dot."""
    is_corrected = working.ensemble.fits_residuals
    running = working.totals[:, 0] if is_corrected else np.append(np.nan, working.outputs[:, 0])
    answers = running[1:] if is_corrected else working.answers
    low, high = (float(end(np.append(running, answers))) for end in (np.nanmin, np.nanmax))
    top, bottom, right = _TOP + 56, area.height - 66, area.left + area.width

    def places(values: list[float], first: int) -> list[tuple[float, float]]:
        return [
            (
                area.left + 8 + (area.width - 16) * count / len(working.parts),
                bottom - (bottom - top) * ((value - low) / (high - low) if high > low else 0.5),
            )
            for count, value in enumerate(values[: n_trees + 1 - first], first)
        ]

    line = places(running.tolist(), 0) if is_corrected else places(running[1:].tolist(), 1)
    path = "L".join(f"{x:.1f} {y:.1f}" for x, y in line)
    now = format_number(float(running[n_trees])) if line else "–"
    key = tr("Number of trees") if is_corrected else tr("Number of trees (a dot is one tree's prediction)")
    return (
        centred_text(now, area.left + area.width / 2, _TOP + 20, 26, area.width, bold=True)
        + f'<path d="M{area.left} {top}H{right}M{area.left} {bottom}H{right}" stroke="{NEUTRAL}"/>'
        + text(format_number(high), area.left, top - 8, _TEXT - 2, faint=True)
        + text(format_number(low), area.left, bottom + 21, _TEXT - 2, faint=True)
        + ("" if is_corrected else markers("circle", NUMBER_COLOUR, places(answers.tolist(), 1), 3))
        + (f'<path d="M{path}" fill="none" stroke="{ACCENT}" stroke-width="3"/>' if line else "")
        + markers("circle", ACCENT, line[-1:], 6)
        + centred_text(
            key, area.left + area.width / 2, area.height - 14, _TEXT - 1, area.width + 40, faint=True
        )
    )
