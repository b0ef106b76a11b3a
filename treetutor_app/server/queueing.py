"""Round-robin scheduling of heavy work.

Light work starts at once. Work on a large table, or work that has run for a while, joins one queue. The
task at its front runs for a time slice and then goes to the back, so a short task never waits for the end
of a long one. A task can be paused or stopped only where the engine reports progress or passes a checkpoint.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from treetutor.text.messages import tr
from treetutor_app.server import memory

# In processor time: when work stops being light, and when it is refused.
LIGHT_SECONDS, MOST_SECONDS = 2.0, 180.0
_TIME_SLICE_SECONDS = 1.0
# How much of the work must have been seen before its pace is believed.
_SECONDS_TO_JUDGE = 3.0
_SECONDS_BETWEEN_UPDATES = 0.2
_SECONDS_BETWEEN_MEMORY_CHECKS = 0.05
# A rerun that needs the same work has this long to ask for it, and then it goes on where it was.
_SECONDS_TO_COME_BACK = 0.5
_TASKS_AT_ONCE = max(1, (os.cpu_count() or 1) // 4)

_queue: list["Task"] = []
_queue_moved = threading.Condition()


class TaskStatus(NamedTuple):
    """How far a task is. A `total` of 0 is not known. `place` is 1 for the next in the queue."""

    done: int = 0
    total: int = 0
    place: int = 0


class AbandonedError(BaseException):
    """Raised when nobody wants the work. It is a BaseException so that no error handler catches it."""


class RefusedError(Exception):
    """Raised for work that the server cannot afford, with a message for the visitor."""


class OutOfMemoryError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "The server does not have enough memory for this now. Set a maximum depth, use fewer rows or "
                "trees, or try again later."
            )
        )


class TooLongError(RefusedError):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "This would take more than {minutes} minutes, which is the app's limit for one task. "
                "Set a maximum depth, or use fewer rows, trees, rounds or folds. "
                "The library and the command line have no such limit.",
                minutes=round(MOST_SECONDS / 60),
            )
        )


@dataclass(eq=False)
class Job:
    """One result being made by a task, and the other tasks that wait for it."""

    task: "Task"
    followers: set["Task"] = field(default_factory=set)
    ended: threading.Event = field(default_factory=threading.Event)


class Task:
    """The work that one visitor waits for. Its methods are called from the thread that does the work.

    `begin` tells the visitor that there is something to wait for. `show` gives them the status, and returns
    whether they are still waiting.
    """

    def __init__(
        self,
        begin: Callable[[], None],
        show: Callable[[TaskStatus], bool],
        is_large: Callable[[], bool],
        session: str = "",
    ) -> None:
        self.status = TaskStatus()
        self._begin, self._show, self._is_large = begin, show, is_large
        self._jobs: list[Job] = []
        self._started = time.thread_time()
        self._first_report = (0, self._started)
        self._turn_began: float | None = None
        self._updated_at = time.monotonic()
        self._unwatched_since: float | None = None
        self._session, self._memory_at_start = session, memory.bytes_in_use()
        self._memory_checked_at = time.monotonic()

    @property
    def has_turn(self) -> bool:
        return self._turn_began is not None

    @contextmanager
    def doing(self, job: Job) -> Iterator[None]:
        """Surround the making of a result, which on a large table waits for a turn before it starts."""
        self._begin()
        self._jobs.append(job)
        try:
            if self._is_large() and not self.has_turn:
                self._wait_for_turn()
            yield
        finally:
            self._jobs.pop()

    def follow(self, job: Job) -> None:
        """Wait for another task's job, and show its progress. This gives up its turn meanwhile."""
        self._begin()
        self.leave_queue()
        job.followers.add(self)
        try:
            while not job.ended.wait(_SECONDS_BETWEEN_UPDATES):
                self.status = job.task.status
                self._update_visitor()
        finally:
            job.followers.discard(self)
        self.status = TaskStatus()

    def report(self, done: int, total: int) -> None:
        """Record progress, refuse the work if its pace shows that it will be too long, and `check`."""
        now = time.thread_time()
        if total != self.status.total or done < self.status.done:
            self._first_report = (done, now)
        self.status = TaskStatus(done, total)
        if done < total:
            first_done, first_at = self._first_report
            pace = (now - first_at) / max(done - first_done, 1) if now - first_at >= _SECONDS_TO_JUDGE else 0
            self.check(seconds_to_come=pace * (total - done))

    def check(self, seconds_to_come: float = 0) -> None:
        """Refuse the work, pause it until its next turn, abandon it, or let it go on."""
        used = time.thread_time() - self._started
        if used + seconds_to_come > MOST_SECONDS:
            raise TooLongError
        # Only the whole server's memory can be measured, so light work would be blamed for others' growth.
        if self.has_turn and time.monotonic() - self._memory_checked_at > _SECONDS_BETWEEN_MEMORY_CHECKS:
            if self._jobs and memory.has_outgrown_budget(self._session, self._memory_at_start):
                raise OutOfMemoryError
            self._memory_checked_at = time.monotonic()
        if self._turn_began is None:
            if used > LIGHT_SECONDS or (self._jobs and self._is_large()):
                self._wait_for_turn()
        elif time.monotonic() - self._turn_began > _TIME_SLICE_SECONDS:
            self._wait_for_turn()
        self._update_visitor()

    def leave_queue(self) -> None:
        with _queue_moved:
            if self in _queue:
                _queue.remove(self)
                _queue_moved.notify_all()
        self._turn_began = None

    def _wait_for_turn(self) -> None:
        """Go to the back of the queue, and wait until this task is at the front."""

        def place() -> int:
            return max(0, _queue.index(self) + 1 - _TASKS_AT_ONCE)

        self.leave_queue()
        with _queue_moved:
            _queue.append(self)
        while True:
            with _queue_moved:
                if _queue_moved.wait_for(lambda: not place(), _SECONDS_BETWEEN_UPDATES):
                    break
                # A progress bar stays on screen between turns.
                if not self.status.total:
                    self.status = TaskStatus(place=place())
            self._update_visitor()
        self._turn_began = time.monotonic()
        if self.status.place:
            self.status, self._updated_at = TaskStatus(), 0
            self._update_visitor()

    def _update_visitor(self) -> None:
        """Show the status now and then, and abandon the work if nobody waits for it."""
        now = time.monotonic()
        if now - self._updated_at < _SECONDS_BETWEEN_UPDATES:
            return
        self._updated_at = now
        if self._unwatched_since is None and not self._show(self.status):
            self._unwatched_since = now
        if self._unwatched_since is None or any(job.followers for job in self._jobs):
            return
        if not self._jobs or now - self._unwatched_since >= _SECONDS_TO_COME_BACK:
            raise AbandonedError
