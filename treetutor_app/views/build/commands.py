"""What the Build page's buttons do. Moves go in the link; the split being tried stays in the session."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from treetutor.data.editing.entries import read_entry
from treetutor.explain.working import Working
from treetutor.growing.by_hand.partial_tree import PartialTree
from treetutor.growing.moves import Move, Place, node_at, place_of, trail
from treetutor.player.by_hand import drafts
from treetutor.player.by_hand.controls import BuildAction
from treetutor.text.messages import sentences, tr
from treetutor_app.state import hand_built, link
from treetutor_app.state.study import Study, load_partial_tree

ASKS_FIRST = link.switch("build_ask", is_view=True)
_FINISH_ALL = Move("grow")


@dataclass(frozen=True)
class Cursor:
    """The selected node, or None for the first open leaf, and the split being tried there."""

    at: Place | None = None
    draft: Move | None = None
    problem: str = ""


@dataclass(frozen=True, eq=False)
class BuildState:
    """The tree so far, the selected node, and a preview with the draft split if that is valid."""

    study: Study
    building: PartialTree
    node: int
    cursor: Cursor
    preview: PartialTree | None


def build_state_for(study: Study) -> BuildState:
    building = load_partial_tree(study, hand_built.moves_on(study.data))
    owner, cursor = st.session_state.get("build.cursor", (None, None))
    if owner != _owner(study):
        cursor = Cursor()
    leaves = building.open_leaves()
    node = next(iter(leaves), 0) if cursor.at is None else trail(building.tree, cursor.at)[-1]
    draft, preview = cursor.draft, None
    if draft and node in leaves and node_at(building.tree, draft.at) == node:
        preview = load_partial_tree(study, building.moves, draft)
    return BuildState(
        study, building, node, cursor, preview if preview and not _why_invalid(preview) else None
    )


def handle_command(command: str, study: Study) -> None:
    """Carry out a command from the player. One that is out of date, as after a double click, is ignored."""
    state, (verb, space, rest) = build_state_for(study), command.partition(" ")
    try:
        cursor = _cursor_after(state, verb, rest, bool(space))
    except ValueError as error:
        cursor = replace(state.cursor, problem=str(error))
    st.session_state["build.cursor"] = (_owner(study), cursor)


def start_from(moves: tuple[Move, ...], study: Study) -> None:
    """Replace the tree with these moves. Undo brings the old one back."""
    if moves != hand_built.moves_on(study.data):
        hand_built.set_moves(study.data, moves)
    st.session_state.pop("build.cursor", None)


def _owner(study: Study) -> tuple[object, ...]:
    """Identify the table and algorithm that a cursor is valid for."""
    return study.data.key, study.settings.algorithm, study.settings.subsets


def _cursor_after(state: BuildState, verb: str, rest: str, has_field: bool) -> Cursor:
    building, data, node = state.building, state.study.data, state.node
    here, is_open = Cursor(place_of(building.tree, node)), node in building.open_leaves()
    others = building.moves_without(node)
    match verb:
        case BuildAction.GO if int(rest) in range(building.tree.n_nodes):
            return Cursor(place_of(building.tree, int(rest)))
        case BuildAction.NEXT:
            return Cursor(next((place_of(building.tree, leaf) for leaf in building.open_leaves(node)), None))
        case BuildAction.ASK:
            ASKS_FIRST.set(not ASKS_FIRST.get())
        case BuildAction.TRY if is_open and int(rest) in range(len(data.schema.attributes)):
            working = Working(building.replay(), node)
            if drafts.can_split(working, int(rest)):
                draft = drafts.first_draft(working, int(rest), ASKS_FIRST.get())
                return replace(here, draft=_checked(state, draft))
        case BuildAction.THRESHOLD | BuildAction.CUT | BuildAction.GROUP if state.preview:
            return replace(here, draft=_edited(state, verb, rest))
        case BuildAction.SPLIT if state.preview:
            # A key sends no threshold, and leaves the draft's as it is.
            move = _edited(state, BuildAction.THRESHOLD, rest) if has_field else state.preview.moves[-1]
            hand_built.set_moves(data, (*others, move))
        case BuildAction.BEST if is_open:
            hand_built.set_moves(data, (*others, _algorithms_move(state)))
        case BuildAction.LEAF | BuildAction.FINISH if is_open:
            move = Move("leaf" if verb == BuildAction.LEAF else "grow", place_of(building.tree, node))
            hand_built.set_moves(data, (*others, move))
        case BuildAction.FINISH_ALL if building.open_leaves():
            hand_built.set_moves(data, (*building.moves, _FINISH_ALL))
        case BuildAction.TAKE_BACK:
            hand_built.set_moves(data, others)
        case BuildAction.RESET:
            hand_built.set_moves(data, ())
        case BuildAction.UNDO:
            hand_built.undo(data)
            changed = set(building.moves) - {*hand_built.moves_on(data), _FINISH_ALL}
            return Cursor(min((move.at for move in changed), key=len, default=None))
    return here


def _algorithms_move(state: BuildState) -> Move:
    """Return the move that the algorithm would make at the selected node, which may be to stop."""
    at = place_of(state.building.tree, state.node)
    finished = state.building.after(Move("grow", at))
    node = trail(finished.tree, at)[-1]
    if finished.tree.is_leaf(node):
        return Move("leaf", at)
    index = state.study.data.schema.index_of(finished.tree.attribute(node).name)
    working = Working(state.building.replay(), state.node)
    if not drafts.can_split(working, index):
        # ID3 may test an attribute that sends every row the same way, which a split by hand cannot.
        return Move("grow", at)
    return drafts.first_draft(working, index, gives_nothing_away=False)


def _edited(state: BuildState, verb: str, rest: str) -> Move:
    assert state.preview is not None
    draft, working = state.preview.moves[-1], Working(state.preview.replay(), state.node)
    if verb == BuildAction.GROUP and draft.groups:
        number, branch = map(int, rest.split())
        for level in list(drafts.grouped_values(draft))[number:][:1]:
            draft = drafts.with_value_moved(draft, level, branch)
    elif verb == BuildAction.CUT and draft.threshold is not None:
        draft = drafts.with_cut(working, draft, int(rest))
    elif draft.threshold is not None and rest != working.own_split.conditions[0].written:
        draft = drafts.with_threshold(working, draft, _typed_threshold(state, draft.attribute, rest))
    return _checked(state, draft)


def _typed_threshold(state: BuildState, name: str, text: str) -> float:
    column = next(column for column in state.study.data.table.columns if column.name == name)
    cell = read_entry(column, text)
    if cell is None:
        raise ValueError(tr("Type a value for the threshold."))
    return cell.timestamp() if isinstance(cell, pd.Timestamp) else float(cell)


def _checked(state: BuildState, draft: Move) -> Move:
    if objection := _why_invalid(load_partial_tree(state.study, state.building.moves, draft)):
        raise ValueError(sentences(tr("That split cannot be made."), objection).text)
    return draft


def _why_invalid(preview: PartialTree) -> str:
    return next((reason for move, reason in preview.unfit if move == preview.moves[-1]), "")
