"""The frames of one node being grown."""

from collections.abc import Mapping
from dataclasses import replace

from treetutor.explain.c50.growing import groups_section
from treetutor.explain.growing import sections
from treetutor.explain.growing.candidates import own_section
from treetutor.explain.growing.captions import decision_caption, first_looked_at, phase_caption
from treetutor.explain.growing.phases import NodePhase
from treetutor.explain.growing.pseudocode import pseudocode_lines
from treetutor.explain.growing.terms import IMPURITY_NAMES
from treetutor.explain.working import Working
from treetutor.player import pictures
from treetutor.player.growing import data_views
from treetutor.player.growing.candidate_list import attribute_list, candidate_list
from treetutor.player.growing.impurity_chart import node_on_curve
from treetutor.player.growing.previews import preview
from treetutor.player.growing.travellers import travellers
from treetutor.player.panes.data_pane import DataPane
from treetutor.player.panes.pseudocode import pseudocode
from treetutor.player.story import Frame, at_phases
from treetutor.properties import cached_property
from treetutor.text.markup import RichText, lines
from treetutor.text.messages import rich, sentences
from treetutor.tree.arrays import Stop

# The others are made when they are clicked.
_PREVIEWS_IN_ADVANCE = 6
_WHOLE_NODE = "whole"


class NodeFrames:
    """A node's frames. `steps` has the step of each of its phases, or of only the last."""

    def __init__(
        self, pane: DataPane, working: Working, steps: Mapping[NodePhase, int], counter: str
    ) -> None:
        self._pane, self._working, self._steps, self._counter = pane, working, steps, counter
        self._is_leaf = working.tree.is_leaf(working.node)
        self._scored = [one for one in working.candidates if one.has_split] if working.was_searched else []
        self._previews = {
            one.index: preview(pane, working, one) for one in self._scored[:_PREVIEWS_IN_ADVANCE]
        }

    def frames(self, choice: int | None = None) -> dict[int, Frame]:
        """Return the frames by step, with a preview of the candidate `choice` among the others."""
        late = next((one for one in self._scored[_PREVIEWS_IN_ADVANCE:] if one.index == choice), None)
        if late is None:
            return self._frames
        previews = {**self._previews, late.index: preview(self._pane, self._working, late)}
        return {
            step: replace(one, previews=previews) if one.previews else one
            for step, one in self._frames.items()
        }

    @cached_property
    def _frames(self) -> dict[int, Frame]:
        return {step: self._frame(phase) for phase, step in self._steps.items()}

    def _frame(self, phase: NodePhase) -> Frame:
        pane, working = self._pane, self._working
        in_view = pictures.nodes_in_view(working.tree, working.node, phase == NodePhase.SPLIT)
        caption = phase_caption(working, phase)
        frame = Frame(caption.html, self._panel, self._counter, working.node, in_view, phase.name.lower())
        if phase in (NodePhase.ROWS, NodePhase.IMPURITY) or not working.was_searched:
            view = data_views.impurity_view if phase == NodePhase.IMPURITY else data_views.rows_view
            beneath = attribute_list(working, phase == NodePhase.LEAF)
            frame = replace(frame, data=view(pane, working), beneath=beneath, hint=self._hint(phase))
            return replace(frame, main_pane="data") if phase == NodePhase.IMPURITY else frame
        frame = replace(frame, beneath=self._candidates, previews=self._previews)
        if phase == NodePhase.CANDIDATES and (first := first_looked_at(working)):
            return replace(frame, chosen=first.index)
        best = (
            working.winner.index
            if working.winner and working.uses_winner and not working.is_by_hand
            else None
        )
        if phase == NodePhase.WINNER and best is not None:
            return replace(frame, chosen=best)
        if phase == NodePhase.GROUPS:
            return replace(
                frame, data=data_views.grouping_view(pane, working, working.own_split, by_value=True)
            )
        if self._is_leaf or phase == NodePhase.WINNER:
            return replace(frame, data=data_views.rows_view(pane, working))
        frame = replace(
            frame, data=data_views.split_view(pane, working), travellers=travellers(pane, working)
        )
        if len(self._steps) == 1:
            return replace(frame, caption=decision_caption(working).html, phase=_WHOLE_NODE, chosen=best)
        return frame

    def _hint(self, phase: NodePhase) -> str:
        """Tell a newcomer what Next will do, while the root is alone on the stage."""
        if self._working.node or self._is_leaf:
            return ""
        if phase == NodePhase.ROWS:
            name = IMPURITY_NAMES[self._working.tree.criterion]
            return sentences(
                rich("The tree starts as one node with all the rows."),
                rich(
                    "Press **Next** to calculate their {impurity}, and then to find the best split.",
                    impurity=name,
                ),
            ).html
        return rich("Press **Next** to try a split on each attribute.").html

    @cached_property
    def _candidates(self) -> str:
        return candidate_list(self._pane.glyphs, self._working)

    @cached_property
    def _panel(self) -> str:
        working, parts = self._working, [self._pseudocode()]
        if working.stop != Stop.EMPTY:
            curve = RichText("", node_on_curve(working))
            impurity = sections.impurity_section(working)
            parts += [
                at_phases(["rows"], sections.rows_section(working)),
                at_phases(["impurity"], lines(impurity, curve, sections.impurity_meaning(working))),
            ]
        if working.is_by_hand and not self._is_leaf:
            parts.append(at_phases(["winner", _WHOLE_NODE], own_section(working), "unless-picked"))
        if self._is_leaf:
            parts.append(at_phases(["leaf"], sections.leaf_section(working), "unless-picked"))
        parts.append('<section class="previewed"></section>')
        if not self._is_leaf:
            split = sections.split_section(working)
            parts.append(at_phases(["split", _WHOLE_NODE], split, "unless-picked"))
            if NodePhase.GROUPS in self._steps:
                groups = split if working.is_by_hand else groups_section(working)
                parts.append(at_phases(["groups"], groups, "unless-picked"))
        return "".join(parts)

    def _pseudocode(self) -> str:
        steps, replay = dict(self._steps), self._working.replay
        if self._is_leaf and self._working.was_searched:
            steps[NodePhase.WINNER] = steps.pop(NodePhase.LEAF)
        return pseudocode(
            replay.settings.preset.title,
            {phase.name: line for phase, line in pseudocode_lines(replay).items()},
            {phase.name: step for phase, step in steps.items()},
            is_clickable=False,  # Back and Next go from line to line.
        )
