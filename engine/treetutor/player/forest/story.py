"""A forest as a story: one tree against many, then each tree's sample, its root, and the vote so far."""

import numpy as np

from treetutor.drawing.plane import MOST_ROWS_DRAWN, PlotArea, tree_in_area
from treetutor.ensembles.bootstrap import Bootstrap
from treetutor.ensembles.forest import Forest
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.forest import samples, trees
from treetutor.explain.forest.trees import ForestErrors
from treetutor.explain.working import Working
from treetutor.player.ensembles.rounds import NARROW, CanvasStory, Chapter, Layer, RoundStep
from treetutor.player.forest.pictures import SampleTiles, colour_key, tree_beside_forest, trees_together
from treetutor.text.markup import NOTHING, RichText, heading, lines, note
from treetutor.text.numbers import format_count

# A sample of up to this many is drawn row by row to its end; of a larger one, only the first few are.
_MOST_DRAWS_IN_FULL, _FIRST_FEW_DRAWS = 20, 8
_PHASES_OF_A_TREE = 3
_NODES_OF_THE_TOP = 7


class ForestStory(CanvasStory):
    """A forest's story: chapter 0 opens it, and chapter k is tree k. Only tree 1 shows single draws."""

    def __init__(
        self, key: str, regions: EnsembleRegions[Forest], one_tree: Forest, errors: ForestErrors
    ) -> None:
        self._forest, self._regions, self._one_tree, self.errors = regions.ensemble, regions, one_tree, errors
        first = self._forest.bootstrap(0)
        n_draws = len(first.draws) if len(first.draws) <= _MOST_DRAWS_IN_FULL else _FIRST_FEW_DRAWS
        self._single_draws: list[int] = first.draws[:n_draws].tolist() if first.with_replacement else []
        lengths = [_PHASES_OF_A_TREE] * self._forest.n_rounds
        super().__init__(key, self._forest.schema, [1, len(self._single_draws) + lengths[0], *lengths[1:]])
        self._legend = self._legend._replace(
            html=self._legend.html or colour_key(regions, regions.of_member(0))
        )

    def rounds_at(self, step: int) -> int:
        return self.at(step)[0] or self._forest.n_rounds

    def round_to_open(self, step: int) -> int:
        return max(self.at(step)[0], 1) - 1

    def chapter(self, number: int) -> Chapter:
        return self._tree(number - 1) if number else self._opening()

    def preview(self) -> tuple[str, RichText]:
        """The opening picture, and the errors."""
        of_one_tree = EnsembleRegions(self._one_tree, self._regions.axes).after(1)
        errors = trees.errors_table(self._forest, self.errors, self._forest.n_rounds)
        return tree_beside_forest(self._regions, of_one_tree, self.canvas), errors

    def _opening(self) -> Chapter:
        forest, regions = self._forest, self._regions
        picture, errors = self.preview()
        panel = lines(
            heading(trees.METHOD_NAMES[forest.settings.method]),
            trees.settings_table(forest),
            errors,
            note("{}", regions.held())
            if regions.grid.not_shown
            else note("The later steps grow the trees one by one."),
        )
        phase = RoundStep("Start", trees.opening_caption(forest), panel)
        is_sample = np.count_nonzero(forest.training.weights) > MOST_ROWS_DRAWN
        remark = f"The points are {MOST_ROWS_DRAWN if is_sample else 'the'} training rows"
        if regions.grid.not_shown:
            remark = "Other attributes at typical values"
        return Chapter("Start", [phase], [Layer(picture)], remark)

    def _tree(self, number: int) -> Chapter:
        forest, errors, regions, n_trees = self._forest, self.errors, self._regions, number + 1
        sample, root = forest.bootstrap(number), Working(forest.replay(number), 0)
        tiles = SampleTiles(forest.training, self._single_draws, self.canvas)
        phases, layers = self._draws(sample, tiles) if number == 0 else ([], [])
        at = len(phases)
        together = lines(
            trees.errors_table(forest, errors, n_trees),
            trees.error_formula(forest, errors, n_trees),
            trees.errors_explained(errors),
            note("{}", regions.held()) if regions.grid.not_shown else NOTHING,
        )
        phases += [
            RoundStep("Sample", samples.sample_caption(sample, number), samples.sample_working(sample)),
            RoundStep("Tree", trees.root_caption(forest, number, root), trees.root_working(forest, root)),
            RoundStep("Together", trees.combined_caption(forest, errors, n_trees), together),
        ]
        n_nodes = _NODES_OF_THE_TOP
        if self.canvas == NARROW:
            n_nodes = min(n_nodes, 1 + len(root.tree.children(0)))
        layers += [
            Layer(tiles.drawn(sample), at, at),
            Layer(tiles.blank(), 0, at),
            Layer(tree_in_area(root.tree, PlotArea(0, 0, *self.canvas), n_nodes), at + 1, at + 1),
            Layer(trees_together(regions, n_trees, self.canvas), at + 2),
        ]
        return Chapter(f"Tree {format_count(n_trees)} of {format_count(forest.n_rounds)}", phases, layers)

    def _draws(self, sample: Bootstrap, tiles: SampleTiles) -> tuple[list[RoundStep], list[Layer]]:
        phases, layers = [], []
        for draw, row in enumerate(self._single_draws):
            caption = samples.draw_caption(self._forest.training, sample, draw)
            phases.append(RoundStep("Draws", caption, samples.draw_working(sample, draw)))
            so_far = tiles.drawn(samples.first_draws(sample, draw + 1))
            layers.append(Layer(so_far + tiles.ring(row), draw, draw))
        return phases, layers
