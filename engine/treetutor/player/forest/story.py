"""A forest as a story: one tree against many, then each tree's sample, its root, and the forest so far."""

import numpy as np

from treetutor.drawing.palette import TEST, VALIDATION
from treetutor.ensembles.bootstrap import Bootstrap
from treetutor.ensembles.forest import Forest
from treetutor.explain.ensembles.members import tree_count, tree_name
from treetutor.explain.ensembles.regions import EnsembleRegions
from treetutor.explain.forest import samples, trees
from treetutor.explain.forest.trees import ForestErrors
from treetutor.explain.working import Working
from treetutor.player.ensembles.chapters import MadeChapter
from treetutor.player.ensembles.curves import RoundsChart, RoundSeries
from treetutor.player.ensembles.plots import RowPlot
from treetutor.player.ensembles.story import EnsembleStep, EnsembleStory, no_tree_yet, top_of
from treetutor.player.forest.tiles import sample_tiles
from treetutor.pruning.roles import Role
from treetutor.text.markup import lines, note
from treetutor.text.messages import tr

# A sample of up to this many is drawn row by row to its end; of a larger one, only the first few are.
_MOST_DRAWS_IN_FULL, _FIRST_FEW_DRAWS = 20, 8
_SAMPLE, _TREE, _TOGETHER = _PHASES = range(3)
_THUMBNAILS = 4


class ForestStory(EnsembleStory):
    """A forest's story: chapter 0 opens it, and chapter k is tree k. Only tree 1 shows single draws."""

    n_opening = 1

    def __init__(
        self, key: str, regions: EnsembleRegions[Forest], one_tree: Forest, errors: ForestErrors
    ) -> None:
        self._forest, self._one_tree, self.errors = regions.ensemble, one_tree, errors
        forest, first = self._forest, self._forest.bootstrap(0)
        n_draws = len(first.draws) if len(first.draws) <= _MOST_DRAWS_IN_FULL else _FIRST_FEW_DRAWS
        self._single_draws: list[int] = first.draws[:n_draws].tolist() if first.with_replacement else []
        lengths = [1, len(self._single_draws) + len(_PHASES), *[len(_PHASES)] * (forest.n_rounds - 1)]
        measured = {Role.TRAINING: errors.training, Role.TEST: errors.test}
        curves = [RoundSeries.on(role, one.of_forest) for role, one in measured.items() if one]
        chart = RoundsChart.of_errors(forest.schema, tr("Number of trees"), curves + extra_curves(errors))
        super().__init__(key, regions, lengths, chart, str(trees.METHOD_NAMES[forest.settings.method]))

    def rounds_at(self, step: int) -> int:
        return super().rounds_at(step) if step else self._forest.n_rounds

    def _lines(self) -> list[str]:
        settings, total = self._forest.settings, len(self._forest.schema.attributes)
        tried = settings.max_features or total
        grow = tr("Grow a tree. Each node tries the best split of every attribute")
        if settings.method == "extra_trees":
            grow = tr(
                "Grow a tree. Each node tries one random split for {n} of the {total} attributes",
                n=tried,
                total=total,
            )
        elif tried < total:
            grow = tr(
                "Grow a tree. Each node tries {n} of the {total} attributes, chosen at random",
                n=tried,
                total=total,
            )
        draw = tr(
            "Draw {n} row, with replacement",
            "Draw {n} rows, with replacement",
            n=len(self._forest.bootstrap(0).draws),
        )
        return [
            draw if settings.bootstrap else tr("Take all the training rows"),
            grow,
            tr("Add it to the forest; repeat"),
        ]

    def _make(self, number: int) -> MadeChapter:
        return self._tree(number - 1) if number else self._opening()

    def comparison(self) -> str:
        """Plot a single tree above the whole forest."""
        forest, regions = self._forest, self._regions
        together = regions.after(forest.n_rounds)
        plot = RowPlot(forest.training, together, self._rows)
        alone, points = EnsembleRegions(self._one_tree, regions.axes).after(1), plot.points()
        return (
            plot.figure(tr("Single tree"), plot.regions(alone), points)
            + plot.figure(
                tr("The ensemble of {trees}", trees=tree_count(forest.n_rounds)),
                plot.regions(together),
                points,
            )
            + plot.remarks(holds_others=bool(together.not_shown))
        )

    def _opening(self) -> MadeChapter:
        forest, errors = self._forest, self.errors
        working = lines(
            trees.errors_table(forest, errors, forest.n_rounds), note(trees.errors_explained(errors))
        )
        caption, alone = trees.opening_caption(forest), self._one_tree.trees[0]
        scene = EnsembleStep(None, forest.n_rounds, caption, working, self.comparison(), tree=alone)
        picture = top_of(alone, tr("Single tree"), self.steps_of(0))
        return self._frames(0, tr("Start", context="noun"), [scene], shows_tree=False), [picture]

    def _tree(self, number: int) -> MadeChapter:
        forest, errors, n_trees = self._forest, self.errors, number + 1
        sample, root = forest.bootstrap(number), Working(forest.replay(number), 0)
        tiles, (alone, together) = (
            sample_tiles(forest.training, sample, self._single_draws),
            self._plots(number, sample),
        )
        scores = lines(
            trees.errors_table(forest, errors, n_trees),
            trees.error_formula(forest, errors, n_trees),
            note(trees.errors_explained(errors)),
        )
        scenes = [
            *(self._draw(sample, draw) for draw in range(0 if number else len(self._single_draws))),
            EnsembleStep(
                _SAMPLE, number, samples.sample_caption(sample, number), samples.sample_working(sample), tiles
            ),
            EnsembleStep(
                _TREE,
                number,
                trees.root_caption(forest, number, root),
                trees.root_working(forest, root),
                alone,
                True,
            ),
            EnsembleStep(
                _TOGETHER, n_trees, trees.combined_caption(forest, errors, n_trees), scores, together
            ),
        ]
        counter, steps = (
            tr("Tree {number} of {total}", number=n_trees, total=forest.n_rounds),
            self.steps_of(n_trees),
        )
        draws, rest = steps[: -len(_PHASES)], steps[-len(_PHASES) :]
        pictures = [no_tree_yet("", draws)] * bool(draws) + [self._tree_picture(number, rest, rest[_TREE])]
        return self._frames(n_trees, counter, scenes), pictures

    def _draw(self, sample: Bootstrap, draw: int) -> EnsembleStep:
        training, so_far = self._forest.training, samples.first_draws(sample, draw + 1)
        tiles = sample_tiles(training, so_far, self._single_draws, self._single_draws[draw])
        return EnsembleStep(
            _SAMPLE,
            0,
            samples.draw_caption(training, sample, draw),
            samples.draw_working(sample, draw),
            tiles,
        )

    def _plots(self, number: int, sample: Bootstrap) -> tuple[str, str]:
        """Plot a tree with its own sample, and the latest trees above the forest so far."""
        regions, own = self._regions, self._regions.showing_root(number)
        plot, holds_others = RowPlot(self._forest.training, own, self._rows), bool(own.not_shown)
        points = plot.points(
            0.85 * plot.size * np.sqrt(np.maximum(sample.counts[plot.rows], 1)), faint=sample.out_of_bag
        )
        key = tr("Out-of-bag rows are faint, and repeated rows are larger.") * sample.with_replacement
        alone = plot.figure(tr("What tree {number} predicts", number=number + 1), plot.regions(own), points)
        alone += plot.remarks(key, holds_others=holds_others)
        shown = regions.after(number + 1)
        plot, latest = (
            RowPlot(self._forest.training, shown, self._rows),
            range(max(number + 1 - _THUMBNAILS, 0), number + 1),
        )
        thumbnails = "".join(plot.thumbnail(tree_name(one), regions.of_member(one)) for one in latest)
        title = tr("The ensemble of {trees}", trees=tree_count(number + 1))
        together = plot.figure(title, plot.regions(shown), plot.points())
        remarks = plot.remarks(holds_others=bool(shown.not_shown))
        return alone, f'{together}<div class="thumbnails">{thumbnails}</div>{remarks}'


def extra_curves(errors: ForestErrors) -> list[RoundSeries]:
    """The curves that only a forest has: its out-of-bag error, and a single tree's test error."""
    curves = []
    if errors.out_of_bag is not None:
        curves.append(RoundSeries(tr("Out-of-bag rows"), errors.out_of_bag.errors, VALIDATION, "dashdot"))
    if errors.test is not None:
        alone = np.full(len(errors.test.of_forest), errors.test.of_one_tree)
        curves.append(RoundSeries(tr("Single tree, test rows"), alone, TEST, "dash"))
    return curves
