"""One row put to each tree of an ensemble in turn, as a story for the player."""

from dataclasses import replace

import numpy as np

from treetutor.drawing.palette import NEUTRAL, class_styles
from treetutor.ensembles.routing import end_nodes
from treetutor.explain.ensembles.members import member_title
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.explain.predicting.path import RowPath, RowRouting
from treetutor.explain.predicting.row import SourceRow, compare_with_actual, row_name, row_section
from treetutor.explain.predicting.steps import path_table, visit_caption
from treetutor.explain.short_names import ROOM_IN_A_CELL, short_class
from treetutor.player.ensembles.canvas import empty_picture, whole_stage
from treetutor.player.ensembles.chapters import ChapterStory, MadeChapter
from treetutor.player.ensembles.curves import RoundsChart, RoundSeries
from treetutor.player.ensembles.members import labelled, without_rounding_error
from treetutor.player.ensembles.story import top_of
from treetutor.player.panes import charts
from treetutor.player.panes.goal import ENSEMBLE_LEARNS, goal
from treetutor.player.panes.partition import tested_attribute
from treetutor.player.pictures import draw_picture
from treetutor.player.predicting.voter_views import VoterViews
from treetutor.player.story import DataView, Frame, Picture, Timeline
from treetutor.text.markup import RichText, lines, note
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number
from treetutor.tree.tree import Tree

_MAX_NODES_DRAWN_WHOLE, _MAX_CHILDREN_DRAWN = 31, 30


class EnsemblePredictionStory(ChapterStory):
    """A step to introduce the row, one for each tree, and one for the result."""

    _block = 6

    def __init__(
        self, key: str, working: PredictionWorking, origin: SourceRow | None, shows_rows: bool = True
    ) -> None:
        super().__init__(key, working.schema, [1] * (len(working.parts) + 2))
        self._working, self._origin, self._ensemble = working, origin, working.ensemble
        self._chart, self._views = running_totals(working), None
        if shows_rows:
            table = self._ensemble.training
            self._views = VoterViews(table, self._ensemble.trees, working.values, row_name(origin))
            self.goal = goal(table, ENSEMBLE_LEARNS).html

    def _make(self, number: int) -> MadeChapter:
        if number == 0:
            return self._opening()
        return self._member(number - 1) if number <= len(self._ensemble.trees) else self._result()

    def _opening(self) -> MadeChapter:
        working, origin = self._working, self._origin
        frame = Frame(
            working.opening_caption(row_name(origin)).html,
            _section(row_section(working.path(0), origin, self._ensemble.trees)),
            tr("Start", context="noun"),
            data=self._views.opening() if self._views else DataView(),
            beneath=self._totals(0),
        )
        return [frame], [top_of(self._to_draw(0), member_title(self._ensemble, 0), self.steps_of(0))]

    def _member(self, number: int) -> MadeChapter:
        working = self._working
        path, end = working.path(number), working.parts[number].node
        untested = [
            visit
            for visit in map(path.visit, path.nodes)
            if visit.move not in (RowRouting.BY_TEST, RowRouting.AT_LEAF)
        ]
        panel = lines(
            working.tree_working(number),
            path_table(path, end),
            *(note(visit_caption(path, visit)) for visit in untested[-1:]),
        )
        frame = Frame(
            working.tree_caption(number).html,
            _section(panel),
            tr("Tree {number} of {total}", number=number + 1, total=len(working.parts)),
            end,
            path.tree.path(end)[::-1],
            data=self._same_leaf(path.tree, end),
            beneath=self._totals(number + 1),
        )
        return [frame], [self._picture(number, path)]

    def _result(self) -> MadeChapter:
        working, n_trees = self._working, len(self._ensemble.trees)
        truth = compare_with_actual(working.schema, working.prediction, self._origin)
        frame = Frame(
            working.result_caption().html,
            _section(lines(working.result_working(), truth)),
            tr("Result"),
            data=self._views.result(self._ensemble.predict_outputs) if self._views else DataView(),
            beneath=whole_stage(self._chart.html(n_trees), "totals"),
        )
        return [frame], [empty_picture(self.steps_of(n_trees + 1))]

    def _totals(self, n_trees: int) -> str:
        return f'<div class="so-far">{self._chart.html(n_trees)}</div>'

    def _same_leaf(self, tree: Tree, end: int) -> DataView:
        if not self._views:
            return DataView()
        return self._views.of_voter(
            tr("Training rows that reach the same leaf"),
            tree,
            [tested_attribute(tree, node) for node in tree.path(end)[:-1]],
            lambda values: end_nodes(tree, values) == end,
            # A correction is not on the scale of the rows' colours.
            None if self._ensemble.fits_residuals else lambda values: tree.outputs[end_nodes(tree, values)],
        )

    def _to_draw(self, number: int) -> Tree:
        """Return a tree whose leaves show their values, which in gradient boosting may not be their means."""
        tree = without_rounding_error(self._ensemble, number)
        if not self._ensemble.fits_residuals:
            return tree
        values, leaves = self._ensemble.answers(number), np.flatnonzero(tree.nodes["n_children"] == 0)
        if np.allclose(values[leaves], tree.outputs[leaves, 0]):
            return tree
        return labelled(tree, {leaf: format_number(values[leaf]) for leaf in leaves.tolist()})

    def _picture(self, number: int, path: RowPath) -> Picture:
        """Draw a tree with the row's path lit. Of a large one, only the branches off that path are added."""
        tree, shown = self._to_draw(number), set(path.nodes)
        if tree.n_nodes <= _MAX_NODES_DRAWN_WHOLE:
            shown.update(range(tree.n_nodes))
        shown.update(child for node in path.nodes for child in tree.children(node)[:_MAX_CHILDREN_DRAWN])

        def timeline(node: int) -> Timeline:
            if node in path.places:
                return [(0, "lit-leaf" if tree.is_leaf(node) else "lit")]
            return [(0, "dim-leaf" if tree.is_leaf(node) else "dim")]

        picture = draw_picture(tree, shown, self.steps_of(number + 1), timeline, lambda _: None, None, True)
        return replace(picture, remark=member_title(self._ensemble, number))


def running_totals(working: PredictionWorking) -> RoundsChart:
    """Chart each class's total, or the predicted number, against the number of trees."""
    schema, title = working.schema, working.total_name
    if schema.classes:
        colours = {style.code: style.colour for style in class_styles(schema)}
        curves = [
            RoundSeries(
                short_class(schema, code, ROOM_IN_A_CELL), working.totals[:, at], colours[code], first=0
            )
            for at, code in ((at, working.columns[at]) for at in working.shown)
        ]
    elif working.ensemble.fits_residuals:
        title, curves = tr("Prediction"), [RoundSeries("F", working.totals[:, 0], first=0)]
    else:
        title = tr("Prediction")
        curves = [
            RoundSeries(tr("Trees so far"), working.outputs[:, 0]),
            RoundSeries(tr("This tree"), working.answers, NEUTRAL, "dot"),
        ]
    every = np.concatenate([curve.values for curve in curves])
    ends = charts.padded(float(every.min()), float(every.max()))
    write = working.total_text if schema.classes else format_number
    return RoundsChart(title, tr("Number of trees"), curves, write, ends=ends)


def _section(working: RichText) -> str:
    return f"<section>{working.html}</section>"
