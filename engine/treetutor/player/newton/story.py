"""Newton boosting as a story for the player, round by round."""

from dataclasses import replace

import numpy as np

from treetutor.explain.ensembles.members import member_title
from treetutor.explain.gradient.captions import gradient_caption
from treetutor.explain.gradient.rounds import GradientPhase
from treetutor.explain.gradient.sections import gradient_section
from treetutor.explain.newton import node_text, rounds
from treetutor.explain.newton.rounds import NewtonRoundWorking
from treetutor.player.ensembles.chapters import MadeChapter
from treetutor.player.ensembles.story import EnsembleStep, top_of
from treetutor.player.gradient.story import GradientStory, attribute_to_plot
from treetutor.player.newton.plots import NewtonPlots
from treetutor.player.newton.tree_story import candidate_list
from treetutor.player.story import NodeStyle, Picture, Timeline
from treetutor.text.messages import Message, sentences, tr

_CANDIDATES_ABOVE_CHART = 3


class NewtonStory(GradientStory):
    """Each tree has a step for each line of the pseudocode after the first, and shows its root in full."""

    algorithm = Message("Newton boosting")
    n_phases = 6

    def _lines(self) -> list[str]:
        return [
            tr("Start from a constant F₀"),
            tr("Calculate each row's g and h"),
            tr("At a node, add them up to G and H"),
            tr("Make the split with the highest gain"),
            tr("Grow the rest, then prune by γ"),
            tr("Calculate each leaf's value w"),
            tr("Add rate × w to F; repeat from 2"),
        ]

    def _last_picture(self, steps: range) -> Picture:
        return self._tree_picture(len(self.run.model.trees) - 1, steps)

    def _round(self, number: int) -> MadeChapter:
        working, steps = NewtonRoundWorking(self.run, number - 1), self.steps_of(number)
        root, n_done = working.at(0), working.n_before
        across = self._regions.axes[0] if working.grown.is_leaf(0) else attribute_to_plot(working.grown)
        rows, plots = np.union1d(self._few_rows, working.listed), NewtonPlots(working, self._regions.typical)
        fit = self._fit_plot(across, working.column, rows, [working.estimates, working.new_estimates])
        before = after = self._fit(fit, working.column, n_done, working.estimates)
        if working.closes_round:
            after = self._fit(fit, working.column, n_done + 1, working.new_estimates)
        best = root.splits[0] if root.was_searched and root.splits else None
        why = (
            ""
            if working.grown.n_nodes > 1
            else sentences(tr("The root stays a leaf."), node_text.why_leaf(root))
        )
        search = sentences(node_text.split_caption(root, best) if best else "", why)
        scores = node_text.split_section(root, best) if best else node_text.sums_section(root)
        gradients, remarks = before + plots.gradients(across, rows), fit.remarks()
        scenes = [
            EnsembleStep(
                1,
                n_done,
                rounds.gradients_caption(working),
                rounds.gradients_section(working),
                gradients + remarks,
            ),
            EnsembleStep(
                2,
                n_done,
                node_text.sums_caption(root),
                node_text.sums_section(root),
                plots.node(root, across),
            ),
            EnsembleStep(3, n_done, search, scores, plots.node(root, across, best)),
            EnsembleStep(
                4,
                n_done,
                rounds.tree_caption(working),
                rounds.pruning_section(working),
                gradients + remarks,
                True,
            ),
            EnsembleStep(
                5,
                n_done,
                rounds.leaves_caption(working),
                rounds.leaves_section(working),
                before + plots.values(across, rows, False) + remarks,
                True,
            ),
            EnsembleStep(
                6,
                n_done + working.closes_round,
                gradient_caption(working, GradientPhase.UPDATE),
                gradient_section(working, GradientPhase.UPDATE),
                after + plots.values(across, rows, True) + remarks,
            ),
        ]
        scenes[:4] = [scene._replace(tree=working.grown) for scene in scenes[:4]]
        counter = tr("Round {number} of {total}", number=n_done + 1, total=working.model.n_rounds)
        pictures = [_growing(working, steps[:4]), self._tree_picture(number - 1, steps[4:])]
        frames = self._frames(number, counter, scenes)
        if best:
            listed = candidate_list(root, _CANDIDATES_ABOVE_CHART)
            frames[2] = replace(frames[2], beneath=listed + frames[2].beneath)
        return frames, pictures


def _growing(working: NewtonRoundWorking, steps: range) -> Picture:
    """Draw the root, then its split, then the whole tree with what is pruned as ghosts."""
    grown, pruned = working.grown, set(working.pruned)

    def timeline(node: int) -> Timeline:
        last: NodeStyle = "leaf" if grown.is_leaf(node) or node in pruned else "test"
        if node == 0:
            return [(0, "open"), (steps[2], "leaf" if grown.is_leaf(0) else "test"), (steps[3], last)]
        child: NodeStyle = "hidden" if grown.parent(node) else "open"
        return [
            (0, "hidden"),
            (steps[2], child),
            (steps[3], "ghost" if grown.parent(node) in pruned else last),
        ]

    picture = top_of(grown, member_title(working.model, working.number), steps)
    return replace(picture, timelines={node: timeline(node) for node in picture.timelines})
