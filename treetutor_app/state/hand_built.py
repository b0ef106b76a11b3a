"""The moves of hand-built trees: in the link, one param for each table, with a history to undo."""

import streamlit as st
from pydantic import TypeAdapter

from treetutor.data.editing.link_encoding import LONGEST_PACKED, bytes_to_link_text, link_text_to_bytes
from treetutor.growing.moves import MOST_MOVES, Move
from treetutor.text.messages import Message, tr
from treetutor_app.server.caches import digest
from treetutor_app.state import link, sources
from treetutor_app.state.study import LoadedTable

# Whether the other pages show the hand-built tree, where the table has one.
SHOWN = link.switch("my_tree")
DAMAGED = Message("The hand-built tree in this link is damaged, so it cannot be shown.")

_PREFIX = "built_"
_DIGEST_IN_LINK = 6
_MOVES = TypeAdapter(tuple[Move, ...])
_MOST_UNDONE = 2 * MOST_MOVES


def param_name(data: LoadedTable) -> str:
    """Name the param that holds this table's tree. Edits, overrides and new points keep the name."""
    source = data.source
    table = source.file.digest if source.slug == sources.UPLOAD else source.slug
    return _PREFIX + digest(table, data.table.original.target)[:_DIGEST_IN_LINK]


def _histories() -> dict[str, list[str]]:
    histories: dict[str, list[str]] = st.session_state.setdefault("built", {})
    return histories


def all_trees() -> dict[str, str]:
    """Return every hand-built tree as a param, from the link and from the session."""
    for name, text in link.values().items():
        if name.startswith(_PREFIX):
            _remember(name, text)
    return {name: history[-1] for name, history in _histories().items() if history and history[-1]}


def keep_in_link() -> None:
    """Put back the trees that a new link lacks. One that it replaces can be had again by Undo."""
    for name, text in all_trees().items():
        if not link.is_chosen(name):
            link.verbatim(name, is_view=True).set(text)


def moves_on(data: LoadedTable) -> tuple[Move, ...]:
    """Return the moves of this table's hand-built tree, or none if the link is damaged."""
    try:
        moves = _MOVES.validate_json(link_text_to_bytes(link.verbatim(param_name(data)).get()))
    except ValueError:
        return ()
    return tuple(move.renamed(data.translation) for move in moves) if len(moves) <= MOST_MOVES else ()


def is_damaged(data: LoadedTable) -> bool:
    return link.is_chosen(param_name(data)) and not moves_on(data)


def has_other_trees(data: LoadedTable) -> bool:
    return any(history[-1] for name, history in _histories().items() if name != param_name(data))


def set_moves(data: LoadedTable, moves: tuple[Move, ...]) -> None:
    """Store the moves. Raises ValueError, and changes nothing, if a link cannot hold them."""
    text = _text(data, moves)
    if len(moves) > MOST_MOVES or len(text) > LONGEST_PACKED:
        raise ValueError(tr("A link cannot hold more choices. Undo some, and finish from there."))
    _remember(param_name(data), text)
    _write(data, text)


def can_undo(data: LoadedTable) -> bool:
    return len(_histories().get(param_name(data), ())) > 1 or bool(moves_on(data))


def undo(data: LoadedTable) -> None:
    """Undo the last change. Moves that came in a link have no history, and are removed from the last."""
    history = _histories().setdefault(param_name(data), [])
    history[:] = history[:-1] or [_text(data, moves_on(data)[:-1])]
    _write(data, history[-1])


def _text(data: LoadedTable, moves: tuple[Move, ...]) -> str:
    moves = tuple(move.renamed(data.translation.inverse) for move in moves)
    return bytes_to_link_text(_MOVES.dump_json(moves, exclude_defaults=True)) if moves else ""


def _remember(name: str, text: str) -> None:
    history = _histories().setdefault(name, [])
    if history[-1:] != [text]:
        history[:] = [*history[-_MOST_UNDONE:], text]


def _write(data: LoadedTable, text: str) -> None:
    link.update({param_name(data): text or None})
    SHOWN.set(True)
    # Or a page with an example of its own would open on that.
    sources.DATA.set(data.source.slug)
