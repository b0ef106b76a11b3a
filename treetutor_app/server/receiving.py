"""Dropping an upload as it arrives, if there is no memory for it.

Streamlit holds a whole file before any page sees it, and shows a refused request only as an HTTP status. So
the file's content is replaced with a short note, and the page that gets the note says what happened.
"""

import asyncio
import re

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treetutor.data.limits import MAX_FILE_BYTES
from treetutor_app.server import memory
from treetutor_app.server.memory import OverBudgetError

_NOTE = b"\0Dropped: needs %d, free %d"
_NOTE_PATTERN = re.compile(rb"\0Dropped: needs (\d{1,18}), free (-?\d{1,18})")
_OPENING_BYTES = 65_536


class ReceiveWithinBudget:
    """ASGI middleware for Streamlit's upload requests."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or "/_stcore/upload_file/" not in scope["path"]:
            await self.app(scope, receive, send)
            return
        request, owner = Request(scope, receive), object()
        size = int(request.headers.get("content-length", MAX_FILE_BYTES))
        try:
            await asyncio.to_thread(memory.reserve, owner, memory.BYTES_PER_BYTE * size)
        except OverBudgetError as error:
            receive = await _with_note(request, _NOTE % (error.needed, error.free))
        try:
            await self.app(scope, receive, send)
        finally:
            memory.release(owner)


def why_dropped(content: bytes) -> OverBudgetError | None:
    """Return the reason if this is the note that stands for a dropped file."""
    note = _NOTE_PATTERN.fullmatch(content)
    return OverBudgetError(int(note[1]), int(note[2])) if note else None


async def _with_note(request: Request, note: bytes) -> Receive:
    """Read the request to its end, and give it again with the note as the content of its form's one file."""
    opening = b""
    async for chunk in request.stream():
        opening += chunk[: _OPENING_BYTES - len(opening)]
    boundary, headers = opening.partition(b"\r\n")[0], opening.partition(b"\r\n\r\n")[0]

    async def receive() -> Message:
        return {"type": "http.request", "body": b"%b\r\n\r\n%b\r\n%b--\r\n" % (headers, note, boundary)}

    return receive
