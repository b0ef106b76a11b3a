"""Letting go of what visitors leave behind: their sessions, their uploads and what was made for them."""

import asyncio
import ctypes
import gc
import logging
import sys
import time
from collections.abc import Callable

import pyarrow

from treetutor_app.server import streamlit_insides
from treetutor_app.server.caches import forget_views, results
from treetutor_app.server.visitors import visits

# Someone whose network drops for less than this finds everything as it was.
SECONDS_TO_RECONNECT = 120
_SECONDS_KEPT_UNUSED = 30 * 60
_SECONDS_BETWEEN_SWEEPS = 5
_SECONDS_BETWEEN_COLLECTIONS, _BYTES_WORTH_COLLECTING_AT_ONCE = 30, 100_000_000


async def keep_sweeping() -> None:
    """Streamlit drops a closed tab's session only when another closes, so an idle server never would."""
    is_owed, collected_at, bytes_collected = False, 0.0, 0
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        now = time.monotonic()
        try:
            is_owed |= await _sweep(now)
        except Exception:
            # Nothing awaits this task, so an error would end all sweeping, and unseen.
            logging.getLogger(__name__).exception("Could not let go of what visitors left behind.")
        n_bytes = results.bytes_dropped - bytes_collected
        is_due = (is_owed or n_bytes) and now - collected_at >= _SECONDS_BETWEEN_COLLECTIONS
        if is_due or n_bytes >= _BYTES_WORTH_COLLECTING_AT_ONCE:
            await asyncio.to_thread(_return_memory)
            is_owed, collected_at, bytes_collected = False, now, bytes_collected + n_bytes


async def _sweep(now: float) -> bool:
    """Returns whether anyone has left."""
    leavers = take_leavers(streamlit_insides.is_connected, now)
    for session in leavers:
        streamlit_insides.close_session(session)
    await asyncio.to_thread(release, leavers, now)
    return bool(leavers)


def take_leavers(is_connected: Callable[[str], bool], now: float) -> list[str]:
    leavers = []
    for session, visit in list(visits.items()):
        if is_connected(session):
            visit.away_since = None
        elif visit.away_since is None:
            visit.away_since = now
        elif now - visit.away_since >= SECONDS_TO_RECONNECT:
            leavers.append(session)
            del visits[session]
    return leavers


def release(leavers: list[str], now: float) -> None:
    """What was made outside any page has the user ""."""
    results.release({"", *leavers}, now - _SECONDS_KEPT_UNUSED)
    results.measure_again()
    if leavers:
        forget_views()


def _return_memory() -> None:
    """Stories and sessions refer to themselves, and both allocators keep freed memory until asked."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
