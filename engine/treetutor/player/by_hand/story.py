"""Building a tree by hand, as a story of one step whose buttons send commands."""

from bisect import bisect
from dataclasses import dataclass, replace

from treetutor.explain.counts import format_size
from treetutor.explain.growing import sections
from treetutor.explain.growing.by_hand import compare_with_best, skipped_moves_note
from treetutor.explain.growing.candidates import own_section
from treetutor.explain.growing.captions import brief_condition, decision_caption
from treetutor.explain.growing.reasons import prediction_text
from treetutor.explain.working import Working
from treetutor.growing.by_hand.partial_tree import NOTHING_TO_CHOOSE, PartialTree
from treetutor.growing.moves import Move, trail
from treetutor.player import pictures
from treetutor.player.by_hand import drafts
from treetutor.player.by_hand.controls import BuildAction, attribute_table, button, split_editor
from treetutor.player.growing import data_views
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.goal import goal
from treetutor.player.story import Chunk, DataView, Frame, NodeCommand, Picture, Position, Timeline
from treetutor.properties import cached_property
from treetutor.text.markup import NOTHING, RichText, heading, joined, lines, note, strong, tagged
from treetutor.text.messages import named, rich, sentences, tr

_MAX_TRIED_IN_TURN = 6


@dataclass(frozen=True, eq=False)
class BuildingStory:
    """The Build page at one node. `preview` is the tree with the split being tried there, if any.

    A clicker keeps the number of moves within `reach`.
    """

    key: str
    building: PartialTree
    node: int
    preview: PartialTree | None
    asks_first: bool
    can_undo: bool
    scores: RichText
    problem: str
    reach: range

    def __len__(self) -> int:
        return 1

    def chunk(self, position: Position) -> Chunk:
        tree = self.working.tree
        frame = Frame(
            self._caption().html,
            self._panel().html,
            "",
            self.node,
            pictures.nodes_in_view(tree, self.node),
            status=self.scores.html,
            actions=self._actions().html,
            keys=self._keys(),
            data=self._data(),
        )
        return Chunk(
            {0: frame}, [self._picture()], pictures.legend(tree.schema), goal(self.working.replay.table).html
        )

    def _data(self) -> DataView:
        """Show the node's rows, in the branches of its split if it has one or one is being tried."""
        working, tree = self.working, self.working.tree
        pane = DataPane(
            working.replay.table, tree, lambda node: [(0, "leaf" if tree.is_leaf(node) else "test")]
        )
        return (data_views.rows_view if tree.is_leaf(self.node) else data_views.split_view)(pane, working)

    @cached_property
    def working(self) -> Working:
        return Working((self.preview or self.building).replay(), self.node)

    @cached_property
    def _open(self) -> set[int]:
        return set(self.building.open_leaves())

    @property
    def _draft(self) -> Move | None:
        return self.preview.moves[-1] if self.preview else None

    @property
    def hides_gains(self) -> bool:
        return self.asks_first and self.node in self._open

    def _caption(self) -> RichText:
        working = self.working
        if self.preview:
            trying = rich("You are trying **{split}**.", split=working.own_split.name)
            return sentences(
                trying,
                tr("Is it the best split? Press Split to find out.")
                if self.hides_gains
                else compare_with_best(working),
            )
        if self.node in self._open:
            return rich(
                "This node has **{rows}**. Choose an attribute to split on, or make it a leaf that predicts "
                "{prediction}.",
                rows=format_size(working.tree, working.totals.weight),
                prediction=named(prediction_text(working.tree, self.node)),
            )
        return decision_caption(working)

    def _panel(self) -> RichText:
        working, is_open = self.working, self.node in self._open
        asking = button(
            tr("Hide the gains"), BuildAction.ASK, f'aria-pressed="{str(self.asks_first).lower()}"'
        )
        left = tr("{n} leaf to decide", "{n} leaves to decide", n=len(self._open))
        left = left if self._open else tr("Your tree is complete")
        parts = [
            tagged("div", lines(strong(left), asking), 'class="spread"'),
            tagged("p", self.problem, 'role="alert" class="problem"') if self.problem else NOTHING,
            note(skipped_moves_note(self.building)) if self.building.unfit else NOTHING,
        ]
        if working.was_searched:
            title = heading(
                tr("Click an attribute to try it") if is_open else tr("Best split of each attribute")
            )
            listing = attribute_table(working, is_open, self.hides_gains)
            parts.append(tagged("section", lines(title, tagged("div", listing, 'class="candidates"'))))
        if self._draft:
            parts.append(split_editor(working, self._draft))
        if not working.tree.is_leaf(self.node):
            if working.is_by_hand and not self.hides_gains:
                parts.append(tagged("section", own_section(working)))
            parts.append(tagged("section", sections.split_section(working)))
        elif not is_open:
            parts.append(tagged("section", sections.leaf_section(working)))
        return lines(*parts)

    def _actions(self) -> RichText:
        title, primary = self.building.settings.preset.title, 'class="primary" '
        if self.node in self._open:
            here = [
                button(
                    tr("Split", context="verb"),
                    BuildAction.SPLIT,
                    f'{primary}data-with="{BuildAction.THRESHOLD}"',
                    bool(self.preview),
                ),
                button(tr("Make it a leaf"), BuildAction.LEAF),
                button(tr("Let {algorithm} grow this node", algorithm=title), BuildAction.FINISH),
            ]
        else:
            here = [
                button(tr("Next leaf"), BuildAction.NEXT, primary, bool(self._open)),
                button(
                    tr("Reopen this node"),
                    BuildAction.TAKE_BACK,
                    is_on=self.working.stop not in NOTHING_TO_CHOOSE,
                ),
            ]
        always = [
            button(tr("Finish all"), BuildAction.FINISH_ALL, is_on=bool(self._open)),
            button(tr("Undo"), BuildAction.UNDO, is_on=self.can_undo),
            button(tr("Start again"), BuildAction.RESET, is_on=bool(self.building.moves)),
        ]
        return joined([*here, *always])

    def _keys(self) -> dict[str, str]:
        """Map a clicker's keys to commands. Next tries each attribute, takes the best, and moves on."""
        working, moves = self.working, self.building.moves
        may_go_on, may_go_back = len(moves) + 1 in self.reach, len(moves) - 1 in self.reach
        if self.node not in self._open:
            keys = {
                "next": BuildAction.NEXT * (may_go_on and bool(self._open)),
                "back": BuildAction.UNDO * may_go_back,
            }
            return {key: command for key, command in keys.items() if command}
        usable = [index for index in range(len(working.schema.names)) if drafts.can_split(working, index)]
        stages = [f"{BuildAction.GO} {self.node}", *(f"{BuildAction.TRY} {index}" for index in usable)]
        at = bisect(usable, working.schema.index_of(self._draft.attribute)) if self._draft else 0
        keys = {"down": stages[at + 1]} if at < len(usable) else {}
        if may_go_on:
            keys["next"] = keys["down"] if at < min(len(usable), _MAX_TRIED_IN_TURN) else BuildAction.BEST
        if at:
            keys |= {"up": stages[at - 1], "back": stages[at - 1], "confirm": BuildAction.SPLIT}
        elif may_go_back:
            keys["back"] = f"{BuildAction.GO} {trail(self.building.tree, moves[-1].at)[-1]}"
        return keys

    def _picture(self) -> Picture:
        tree, n_made = self.working.replay.tree, self.building.tree.n_nodes

        def timeline(node: int) -> Timeline:
            if node >= n_made:
                return [(0, "preview")]
            return [(0, "test" if not tree.is_leaf(node) else "open" if node in self._open else "leaf")]

        picture = pictures.draw_picture(tree, [self.node], range(1), timeline, lambda _: None)
        commands = {
            node: NodeCommand(
                f"{BuildAction.GO} {node}", brief_condition(tree.condition_into(node)) if node else tr("Root")
            )
            for node in picture.parents
            if node < n_made
        }
        return replace(picture, commands=commands)
