"""Pruning a tree, as a story for the player: the grown tree, two phases for each decision, and the result."""

from dataclasses import replace
from functools import lru_cache

from treetutor.explain.pruning import captions, sections
from treetutor.explain.pruning.decision import PruningDecision
from treetutor.explain.scores import Scores, score_table, score_tiles
from treetutor.player import pictures
from treetutor.player.panes.goal import goal
from treetutor.player.pruning.data_views import PruningViews
from treetutor.player.pruning.error_chart import ErrorChart
from treetutor.player.pruning.pictures import PruningPictures
from treetutor.player.pruning.step_index import PruningStepIndex
from treetutor.player.story import Chunk, DataView, Frame, Picture, Position, at_phases
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned
from treetutor.pruning.scores import scores
from treetutor.pruning.steps import Stage
from treetutor.text.markup import NOTHING, RichText, heading, in_app_only, lines, note, paragraph, tagged
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree

UNDO, RESET = "undo", "reset"
_PHASE = "pruning"
# Steps are sent in blocks, each with the blocks on either side.
_BLOCK, _BLOCK_OF_A_LARGE_TREE = 16, 8


class PruningStory:
    def __init__(self, key: str, learned: Learned) -> None:
        self.key, self._learned, self._schema = key, learned, learned.table.schema
        self.timing = PruningStepIndex(learned)
        self._pictures = PruningPictures(learned, self.timing)
        self._block = _BLOCK if pictures.is_drawn_whole(learned.grown) else _BLOCK_OF_A_LARGE_TREE
        self._decision_frames = lru_cache(4 * _BLOCK)(self._make_decision_frames)
        self._frames_of = lru_cache(12)(self._make_frames)
        self._scores = lru_cache(8)(lambda tree: scores(learned, tree))

    def __len__(self) -> int:
        return self.timing.last + 1

    @property
    def model(self) -> Tree:
        return self.tree_at(len(self) - 1)

    def tree_at(self, step: int) -> Tree:
        return self.timing.tree_at(step)

    def scores_at(self, step: int) -> Scores:
        return self._scores(self.tree_at(step))

    def chunk(self, position: Position) -> Chunk:
        start = position.step // self._block * self._block
        around = range(max(start - self._block, 0), min(start + 2 * self._block, len(self)))
        shown = self._pictures.around(position.step, around)
        frames = {step: frame for picture in shown for step, frame in self._frames_of(picture).items()}
        return Chunk(frames, shown, pictures.legend(self._schema), goal(self._learned.table).html)

    def _make_frames(self, picture: Picture) -> dict[int, Frame]:
        numbers = {step: self.timing.decision_at(step) for step in picture.steps}
        frames = {
            step: (self._end_frames if number is None else self._decision_frames(number))[step]
            for step, number in numbers.items()
        }
        return self._with_data(frames, picture, self._pictures.tree_at(picture.steps.start))

    def _with_data(self, frames: dict[int, Frame], picture: Picture, tree: Tree) -> dict[int, Frame]:
        """Give frames their data pane: the partition of the picture's `tree`, and error against size."""
        weighed = {step: one.focus or 0 for step, one in frames.items() if self.timing.is_weighing(step)}
        views = PruningViews(self._learned, self.timing, tree, picture, weighed)

        def data(step: int) -> DataView:
            view = views.view(step, frames[step].focus)
            chart = self._chart.html(self.tree_at(step).n_leaves, self.scores_at(step))
            return view._replace(html=view.html + chart)

        return {step: replace(one, data=data(step), main_pane="data") for step, one in frames.items()}

    @cached_property
    def _chart(self) -> ErrorChart:
        return ErrorChart(self._learned)

    def _status(self, step: int) -> str:
        return score_tiles(self._schema, self.tree_at(step).n_leaves, self.scores_at(step)).html

    def _make_decision_frames(self, number: int) -> dict[int, Frame]:
        decision, steps = PruningDecision(self._learned, number), self.timing.steps_of(number)
        panel = _panel(sections.decision_sections(decision))
        counter = tr("Decision {number} of {total}", number=number + 1, total=len(self._learned.steps))
        return {
            step: Frame(
                caption.html, panel, counter, *self._pictures.focus(step), _PHASE, status=self._status(step)
            )
            for step, caption in zip(
                steps,
                (captions.comparison_caption(decision), captions.outcome_caption(decision)),
                strict=True,
            )
        }

    @cached_property
    def _end_frames(self) -> dict[int, Frame]:
        learned, last = self._learned, self.timing.last
        before, after = self.scores_at(0), self.scores_at(last)
        opening, closing = (
            captions.opening_caption(learned, before),
            captions.closing_caption(learned, before, after),
        )
        return {
            0: Frame(opening.html, self._opening_panel().html, tr("Full tree"), status=self._status(0)),
            last: Frame(
                closing.html,
                self._closing_panel(),
                tr("Pruned tree"),
                in_view=self._pictures.survivors(),
                phase=_PHASE,
                status=self._status(last),
            ),
        }

    def _opening_panel(self) -> RichText:
        rules = sections.method_description(self._learned)
        if not rules.html:
            rules = paragraph(
                in_app_only(tr("Choose a method under Pruning in the sidebar, or prune by hand."))
            )
        to_the_end = tagged("button", tr("Prune by hand"), f'class="online" data-step="{self.timing.last}"')
        return lines(
            heading(tr("Overfitting")),
            paragraph(
                tr(
                    "A full tree makes tiny leaves to fit single training rows. Those leaves often make "
                    "mistakes on new rows. Pruning removes them."
                )
            ),
            heading(captions.method_title(self._learned) or tr("No pruning")),
            rules,
            note(tr("Press Next for the first decision, or click a node to go to its decision."))
            if len(self._learned.steps)
            else NOTHING,
            tagged("p", to_the_end),
        )

    def _closing_panel(self) -> str:
        learned, steps = self._learned, self._learned.steps
        n_by_method = steps.count_before(Stage.HAND)
        trees: dict[str, Tree] = {tr("Full tree"): learned.grown}
        if captions.method_title(learned):
            trees[tr("Pruned tree")] = steps.tree_before(n_by_method)
        if n_by_method < len(steps):
            trees[tr("With your edits")] = learned.tree
        measured = {title: (tree.n_leaves, self._scores(tree)) for title, tree in trees.items()}
        unused = "" if learned.pruning.cut or learned.pruning.restored else ' aria-disabled="true"'
        buttons = (
            tagged("button", title, f'data-command="{name}"{unused}')
            for name, title in ((UNDO, tr("Undo")), (RESET, tr("Undo all")))
        )
        by_hand = lines(
            heading(tr("Prune by hand")),
            paragraph(
                tr(
                    "Click a node to prune its subtree. Click it again to restore the subtree. You can also "
                    "use the Tab and Enter keys."
                )
            ),
            tagged("p", lines(*buttons)),
        )
        panel = lines(
            heading(tr("Before and after")),
            score_table(self._schema, measured),
            tagged("div", by_hand, 'class="online"'),
        )
        depths = sections.depth_table(learned, learned.depth_scores) if learned.depth_scores else NOTHING
        return _panel(sections.DecisionSections(panel, depths))


def _panel(worked: sections.DecisionSections) -> str:
    listing = tagged("div", worked.listing, 'class="candidates"') if worked.listing.html else NOTHING
    details = [tagged("div", detail, f'data-for="{index}"') for index, detail in enumerate(worked.details)]
    return "".join(at_phases([_PHASE], part) for part in (worked.sides, listing, *details))
