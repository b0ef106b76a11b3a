"""Nodes that the user restores or cuts after the method has finished."""

import numpy as np

from treetutor.pruning.pessimistic.recounting import recounted
from treetutor.pruning.plan import Plan
from treetutor.pruning.steps import RAISINGS, Outcome, Stage, Steps, TreeEdits, cutting
from treetutor.text.messages import tr
from treetutor.tree.arrays import TreeArrays
from treetutor.tree.editing import take_split
from treetutor.tree.tree import Tree


def edit_by_hand(steps: Steps, plan: Plan) -> Steps:
    """Add the user's restorings, then their cuts. An edit that would change nothing makes no step."""
    # A node that was grown during pruning can be cut, but has no grown split to go back to.
    for origins, tree in (
        (plan.pruning.restored, steps.start),
        (plan.pruning.cut, steps.regrown_nodes or steps.start),
    ):
        if origins and max(origins) >= tree.n_nodes:
            raise ValueError(
                tr(
                    "There is no node {node}: the grown tree has {total} nodes.",
                    node=max(origins),
                    total=tree.n_nodes,
                )
            )
    for origin in plan.pruning.restored:
        steps = _restore(steps, plan, origin)
    for origin in plan.pruning.cut:
        nodes = steps.tree.nodes
        found = np.flatnonzero((nodes["origin"] == origin) & (nodes["n_children"] > 0))
        steps = steps.then(Stage.HAND, cutting(found))
    return steps


def _restore(steps: Steps, plan: Plan, origin: int) -> Steps:
    """Bring back a node's split, with the branches as they were when it went."""
    before, draft = steps.draft(), steps.draft()
    place = _open_path(draft, steps.start, origin)
    if np.array_equal(draft.nodes, before.nodes):
        return steps
    if np.isin(steps.decisions["outcome"], RAISINGS).any():
        draft = recounted(draft, plan.table, plan.settings)
    is_edited = (draft.nodes != before.nodes) | (draft.tallies != before.tallies).any(axis=1)
    is_edited[0] = True  # so that the step's first edit is above all the others
    places = np.flatnonzero(is_edited)
    decision = cutting(np.array([place]))
    decision["node"], decision["outcome"] = origin, Outcome.RESTORED
    edits = TreeEdits(np.zeros_like(places), places, draft.nodes[places], draft.tallies[places])
    return steps.then_edit(Stage.HAND, decision, edits)


def _open_path(draft: TreeArrays, grown: Tree, origin: int) -> int:
    """Undo each cut or raising that hides a node, and return its place."""
    path = grown.path(origin)
    place = depth = 0
    while True:
        occupant = int(draft.nodes["origin"][place])
        occupant_depth = int(grown.nodes["depth"][occupant]) if occupant < grown.n_nodes else 0
        if path[occupant_depth : occupant_depth + 1] == [occupant]:
            depth = occupant_depth
        take_split(draft, place, grown.nodes[path[depth]])
        if path[depth] == origin:
            return place
        # Raising moves a node up but leaves its children where they were grown.
        depth += 1
        place = path[depth]
