"""Taking turns at heavy work.

Work on a small table starts at once, and joins a queue only if its progress shows that it will be long.
Work on a large table queues from the start. There are two queues, so that work of a few seconds never
waits for work of a minute.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

LIGHT_SECONDS, SHORT_SECONDS, MOST_SECONDS = 2.0, 6.0, 180.0
# How much of the work must have been seen before its length is believed.
_SECONDS_TO_JUDGE, _SECONDS_TO_REFUSE = 0.2, 3.0
_SECONDS_BETWEEN_LOOKS = 0.2
# A rerun that needs the same work has this long to ask for it, and then it goes on where it was.
_SECONDS_TO_COME_BACK = 0.5
_TURNS_AT_ONCE = max(1, (os.cpu_count() or 1) // 4)


class Status(NamedTuple):
    """`place` is 1 for the next in a queue, and 0 for work under way. A `total` of 0 is not known."""

    done: int = 0
    total: int = 0
    place: int = 0


class Watcher(Protocol):
    """The visitor for whom work is done."""

    def begin(self) -> None:
        """There is something to wait for."""

    def show(self, status: Status) -> bool:
        """Returns whether they are still waiting."""


class AbandonedError(BaseException):
    """Nobody wants the work any more. No handler of errors should take it for one."""


class TooLongError(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"This would take more than {MOST_SECONDS / 60:.0f} minutes, which is the most that the app "
            "gives to one piece of work. Limit the depth, or use fewer rows, trees, trials or folds. "
            "The library and the command line have no such limit."
        )


class Queue:
    def __init__(self, turns_at_once: int) -> None:
        self._turns_at_once = turns_at_once
        self._tasks: list[Task] = []
        self._moved = threading.Condition()

    def join(self, task: "Task") -> None:
        with self._moved:
            self._tasks.append(task)

    def leave(self, task: "Task") -> None:
        with self._moved:
            self._tasks.remove(task)
            self._moved.notify_all()

    def place_of(self, task: "Task", patience: float = 0) -> int:
        def place() -> int:
            return max(0, self._tasks.index(task) + 1 - self._turns_at_once)

        with self._moved:
            self._moved.wait_for(lambda: not place(), patience)
            return place()


short_queue, long_queue = Queue(_TURNS_AT_ONCE), Queue(_TURNS_AT_ONCE)


@dataclass(eq=False)
class Job:
    """One result being made, and the other tasks that wait for it."""

    task: "Task"
    followers: set["Task"] = field(default_factory=set)
    ended: threading.Event = field(default_factory=threading.Event)


class _Moment(NamedTuple):
    done: int
    on_processor: float
    on_clock: float


class Task:
    """What one visitor is waiting for. All its methods are called from the thread that does the work."""

    def __init__(self, watcher: Watcher, is_large: Callable[[], bool] = lambda: False) -> None:
        self.status = Status()
        self._watcher, self._is_large = watcher, is_large
        self._jobs: list[Job] = []
        self._queue: Queue | None = None
        self._started = time.thread_time()
        self._first_report: _Moment | None = None
        self._light_until = 0.0
        self._looked_at = time.monotonic()
        self._unwatched_since: float | None = None

    @property
    def has_turn(self) -> bool:
        return self._queue is not None

    @contextmanager
    def doing(self, job: Job) -> Iterator[None]:
        self._watcher.begin()
        self._jobs.append(job)
        try:
            if self._is_large():
                self._wait_in(self._queue or short_queue)
            yield
        finally:
            self._jobs.pop()

    def follow(self, job: Job) -> None:
        """Wait for another task's job. That may be queued behind this one, so this gives up its turn."""
        self._watcher.begin()
        queue = self._queue
        self.leave_queue()
        job.followers.add(self)
        try:
            while not job.ended.wait(_SECONDS_BETWEEN_LOOKS):
                self.status = job.task.status
                self._look_up()
        finally:
            job.followers.discard(self)
        self.status = Status()
        if queue and self._jobs:
            self._wait_in(queue)

    def report(self, done: int, total: int) -> None:
        """Here the work may be held in a queue, abandoned or refused."""
        now = _Moment(done, time.thread_time(), time.monotonic())
        if self._first_report is None or total != self.status.total or done < self.status.done:
            self._first_report = now
        # What comes before the first report, such as loading compiled code, says nothing of the pace.
        self._light_until = self._light_until or now.on_processor + LIGHT_SECONDS
        first, self.status = self._first_report, Status(done, total)
        still_to_do = (total - done) / max(done - first.done, 1)
        used, elapsed = now.on_processor - first.on_processor, now.on_clock - first.on_clock
        to_come = used * still_to_do if used >= _SECONDS_TO_JUDGE else 0
        if done < total:
            self._refuse_if_too_long(to_come if used >= _SECONDS_TO_REFUSE else 0)
            # Work on a large table may be spread over threads, whose time only the clock shows.
            is_by_clock = elapsed >= _SECONDS_TO_JUDGE and self._is_large()
            self._go_on(elapsed * still_to_do if is_by_clock else to_come)

    def check(self) -> None:
        """Like `report`, for work that cannot say how much is left. As much again is the best guess."""
        now = time.thread_time()
        self._light_until = self._light_until or now + LIGHT_SECONDS
        self._refuse_if_too_long(0)
        self._go_on(now + LIGHT_SECONDS - self._light_until)

    def _refuse_if_too_long(self, seconds_to_come: float) -> None:
        if time.thread_time() - self._started + seconds_to_come > MOST_SECONDS:
            raise TooLongError

    def _go_on(self, seconds_to_come: float) -> None:
        if seconds_to_come > SHORT_SECONDS:
            self._wait_in(long_queue)
        elif not self._queue and time.thread_time() + seconds_to_come > self._light_until:
            self._wait_in(short_queue)
        self._look_up()

    def leave_queue(self) -> None:
        if self._queue:
            self._queue.leave(self)
            self._queue = None

    def _wait_in(self, queue: Queue) -> None:
        if queue is self._queue:
            return
        self.leave_queue()
        queue.join(self)
        self._queue = queue
        while place := queue.place_of(self, _SECONDS_BETWEEN_LOOKS):
            self.status = self.status._replace(place=place)
            self._look_up()
        if self.status.place:
            self.status, self._looked_at = self.status._replace(place=0), 0
            self._look_up()

    def _look_up(self) -> None:
        now = time.monotonic()
        if now - self._looked_at < _SECONDS_BETWEEN_LOOKS:
            return
        self._looked_at = now
        if self._unwatched_since is None and not self._watcher.show(self.status):
            self._unwatched_since = now
        if self._unwatched_since is None or any(job.followers for job in self._jobs):
            return
        if not self._jobs or now - self._unwatched_since >= _SECONDS_TO_COME_BACK:
            raise AbandonedError


_current: ContextVar[Task | None] = ContextVar("task", default=None)


@contextmanager
def task(new: Callable[[], Task]) -> Iterator[Task]:
    """The task that this thread is on, or else a new one."""
    if current := _current.get():
        yield current
        return
    token = _current.set(current := new())
    try:
        yield current
    finally:
        _current.reset(token)
        current.leave_queue()


def has_turn() -> bool:
    current = _current.get()
    return current is not None and current.has_turn
