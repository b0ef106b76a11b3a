"""What runs beside the pages for as long as the server does."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from treetutor_app.garbage import collect_less_often
from treetutor_app.server.cleanup import keep_sweeping
from treetutor_app.server.warm_up import warming_up

# A small forest lets go of the interpreter at every tree. At the usual 5 ms for each return, it would
# take ten times as long beside any other page.
_SECONDS_BETWEEN_THREADS = 0.0005


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Tune the interpreter, and compile the engine and free memory in the background."""
    collect_less_often()
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    with warming_up():
        sweeper = asyncio.create_task(keep_sweeping())
        try:
            yield
        finally:
            sweeper.cancel()
