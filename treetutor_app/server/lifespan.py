"""What runs beside the pages for as long as the server does."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from treetutor_app.server.departures import keep_sweeping
from treetutor_app.server.property_locks import lock_each_object_alone
from treetutor_app.server.streamlit_insides import send_in_batches
from treetutor_app.server.warming import warming_up

# At Python's usual 700, sixty runs at once outlive many collections, and bring on full ones.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    lock_each_object_alone()
    send_in_batches()
    with warming_up():
        sweeper = asyncio.create_task(keep_sweeping())
        try:
            yield
        finally:
            sweeper.cancel()
