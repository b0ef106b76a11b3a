"""Streamlit's own JavaScript, styles and fonts, compressed once and served from memory.

A first visit fetches some seventy files of 5 to 10 MB in all, and a class shares one wireless network.
"""

import asyncio
import gzip
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from treetutor_app.server.streamlit_insides import browser_files

_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_LEVEL = 4
# A file's name holds a digest of its content.
_HEADERS = {
    "Cache-Control": "public, immutable, max-age=31536000",
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
}


class CompressedScripts:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files = {path: file for path, file in browser_files().items() if file.suffix in _TYPES}
        self._compressed: dict[Path, asyncio.Future[bytes]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = self._files.get(scope["path"]) if scope.get("method") == "GET" else None
        if file is None or "gzip" not in Headers(scope=scope).get("Accept-Encoding", ""):
            return await self._app(scope, receive, send)
        if file not in self._compressed:
            self._compressed[file] = asyncio.ensure_future(asyncio.to_thread(_compress, file))
        content = await asyncio.shield(self._compressed[file])
        return await Response(content, headers=_HEADERS, media_type=_TYPES[file.suffix])(scope, receive, send)


def _compress(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), _LEVEL)
