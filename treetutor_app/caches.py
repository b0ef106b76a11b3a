"""Results shared between visitors, so that identical work is done once.

A key is a digest of the table's bytes and every setting, so a visitor can reach only results for a
table that they already hold.
"""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from treetutor_app import visitors
from treetutor_app.queueing import Job
from treetutor_app.store import Store

Result = TypeVar("Result")

CACHE_BYTES = 800_000_000

results = Store(CACHE_BYTES)
_jobs: dict[str, Job] = {}
_claiming = threading.Lock()


def digest(*parts: object) -> str:
    """Of parts whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def shared(key: str, make: Callable[[], Result], size: Callable[[Result], float] = lambda _: 0) -> Result:
    """A second visitor who asks meanwhile waits for the first, and takes over if the first's work fails.

    The result's bytes are measured. `size` is only for setting aside more than that.
    """
    user = visitors.session()
    while not (entry := results.find(key, user)):
        with visitors.waiting() as task:
            with _claiming:
                if entry := results.find(key, user):
                    break
                job = _jobs.setdefault(key, Job(task))
            if job.task is not task:
                task.follow(job)
                continue
            try:
                with task.doing(job):
                    made = make()
                results.keep(key, made, user, int(size(made)))
                return made
            finally:
                del _jobs[key]
                job.ended.set()
    return cast(Result, entry.result)
