"""Freeing what visitors leave behind: their sessions, their uploads and what was made for them."""

import asyncio
import logging
import time
from collections.abc import Callable

from treetutor_app.server import memory, streamlit_insides
from treetutor_app.server.caches import clear_views, results
from treetutor_app.server.visitors import visits

# Someone whose network drops for less than this finds everything as it was.
SECONDS_TO_RECONNECT = 120
_SECONDS_BETWEEN_SWEEPS, _SECONDS_BETWEEN_COLLECTIONS = 5, 15


async def keep_sweeping() -> None:
    """Close the sessions of visitors who have left and trim the cache, every few seconds.

    Streamlit drops a closed tab's session only when another closes, so an idle server never would.
    """
    has_garbage, collected_at = False, 0.0
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        now = time.monotonic()
        try:
            for session in remove_absent_visitors(streamlit_insides.is_connected, now):
                streamlit_insides.close_session(session)
                clear_views()
                has_garbage = True
            has_garbage |= await asyncio.to_thread(trim_cache)
        except Exception:
            # Nothing awaits this task, so an error would end all sweeping, and unseen.
            logging.getLogger(__name__).exception("Could not free what visitors left behind.")
        if has_garbage and now - collected_at >= _SECONDS_BETWEEN_COLLECTIONS:
            await asyncio.to_thread(memory.return_freed_memory)
            has_garbage, collected_at = False, now


def remove_absent_visitors(is_connected: Callable[[str], bool], now: float) -> list[str]:
    """Remove the visitors who have been away too long from the list of visits, and return them."""
    departed = []
    for session, visit in list(visits.items()):
        if is_connected(session):
            visit.away_since = None
        elif visit.away_since is None:
            visit.away_since = now
        elif now - visit.away_since >= SECONDS_TO_RECONNECT:
            departed.append(session)
            del visits[session]
            memory.release(session)
    return departed


def trim_cache() -> bool:
    """Drop the results that no present visitor needs. Returns whether there were any."""
    return results.trim(visits, shown=set().union(*(visit.shown for visit in list(visits.values()))))
