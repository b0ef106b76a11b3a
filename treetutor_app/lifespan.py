"""What runs beside the pages for as long as the server does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from treetutor_app.departures import keep_sweeping
from treetutor_app.warming import warming_up


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    with warming_up():
        sweeper = asyncio.create_task(keep_sweeping())
        try:
            yield
        finally:
            sweeper.cancel()
