"""Streamlit's scripts reach the browser whole, and every other request is left to Streamlit."""

import asyncio
import gzip

import pytest

from treetutor_app.server.scripts import CompressedScripts
from treetutor_app.server.streamlit_insides import browser_files

PATH, FILE = next(item for item in browser_files().items() if item[0].startswith("/static/js/Bidi"))


def answer_to(path, encodings="gzip, br", method="GET"):
    sent = []

    async def send(message):
        sent.append(message)

    async def streamlit(*_):
        sent.append("passed on")

    headers = [(b"accept-encoding", encodings.encode())]
    scope = {"type": "http", "method": method, "path": path, "headers": headers}
    asyncio.run(CompressedScripts(streamlit)(scope, None, send))
    return sent


def test_a_script_is_sent_compressed():
    start, body = answer_to(PATH)
    assert dict(start["headers"])[b"content-encoding"] == b"gzip"
    assert gzip.decompress(body["body"]) == FILE.read_bytes()


@pytest.mark.parametrize(
    "asked", [("/",), ("/static/js/none.js",), (PATH, "identity"), (PATH, "gzip", "HEAD")]
)
def test_any_other_request_is_passed_on(asked):
    assert answer_to(*asked) == ["passed on"]
