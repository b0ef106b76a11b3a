"""Cutting and restoring nodes by hand. The edits are part of the link, so every page has them."""

import streamlit as st

from treetutor.player.pruning.pictures import CUT, RESTORE
from treetutor.player.pruning.story import RESET, UNDO
from treetutor.pruning.states import splits_of
from treetutor.pruning.steps import Stage
from treetutor_app.state import settings
from treetutor_app.state.settings import HandEdits
from treetutor_app.state.study import Study
from treetutor_app.widgets.player.playing import BEFORE_LAST, LAST, step_param

STEP = step_param("prune_step")


def handle_command(command: str, study: Study) -> None:
    """Carry out a command from the player. One that names no node of this tree is ignored."""
    edits, (verb, _, number) = settings.edits_to(study.digests), command.partition(" ")
    history: list[tuple[HandEdits, HandEdits]] = st.session_state.setdefault(
        f"edits.{study.digests.grown}", []
    )
    if verb == UNDO:
        # Edits that came in a link have no history, and are taken back from the last.
        before_last = (
            HandEdits(edits.cut[:-1], edits.restored) if edits.cut else HandEdits((), edits.restored[:-1])
        )
        changed = history.pop()[0] if history and history[-1][1] == edits else before_last
    elif verb == RESET:
        changed = HandEdits()
    elif verb in (CUT, RESTORE) and number.isdecimal() and int(number) < study.learned.steps.n_origins:
        origin = int(number)
        changed = (
            edits._replace(cut=(*edits.cut, origin)) if verb == CUT else _restoring(study, edits, origin)
        )
    else:
        return
    if verb != UNDO and changed != edits:
        history.append((edits, changed))
    # Edits outlast a change of method, except those to a node that C5.0's pruning itself grew.
    is_of_grown_tree = all(origin < study.learned.grown.n_nodes for origin in changed.cut)
    settings.set_edits(study.digests.grown if is_of_grown_tree else study.digests.pruned, changed)
    STEP.set(BEFORE_LAST if study.settings.preset.has_c50_steps else LAST)


def _restoring(study: Study, edits: HandEdits, origin: int) -> HandEdits:
    """Add the restoring of a node to the edits. Cuts are applied last, so those on its path are dropped."""
    steps = study.learned.steps
    if origin >= steps.start.n_nodes:
        return edits._replace(cut=tuple(node for node in edits.cut if node != origin))
    way = steps.start.path(origin)
    by_method = splits_of(steps.tree_before(steps.count_before(Stage.HAND)), steps)
    is_there = by_method[origin] or origin in edits.restored
    return HandEdits(
        tuple(node for node in edits.cut if node not in way),
        edits.restored if is_there else (*edits.restored, origin),
    )
