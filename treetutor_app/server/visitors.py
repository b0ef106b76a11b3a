"""Keeping track of who is here, and of the work that each of them waits for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from treetutor.jit.cancelling import at_checkpoints
from treetutor_app.server.queueing import AbandonedError, Job, Task, TaskStatus
from treetutor_app.server.streamlit_insides import StopException, current_run, end_run_if_superseded

Result = TypeVar("Result")

# One tree on this many cells takes about a tenth of a second.
LARGE_TABLE_CELLS = 200_000


@dataclass(eq=False)
class Visit:
    """What the server knows of one session.

    `shown` has the cache keys that its page uses. `large_table_on` names the page that last loaded a table,
    if that was a large one.
    """

    language: str | None = None
    shown: set[str] = field(default_factory=set)
    large_table_on: str | None = None
    away_since: float | None = None


visits: dict[str, Visit] = {}
_task: ContextVar[Task | None] = ContextVar("task", default=None)


def session() -> str:
    """Return the id of the present session, and list its visit. It is empty outside a page."""
    run = current_run()
    if run is None:
        return ""
    visits.setdefault(run.session, Visit())
    return run.session


def visit() -> Visit:
    """Return the present visit. Outside a page, as in a download, it is one that nothing keeps."""
    return visits.get(session()) or Visit()


def language() -> str | None:
    """Return the present visitor's language. Outside a page there is none."""
    run = current_run()
    present = visits.get(run.session) if run else None
    return present.language if present else None


def record_table_size(n_cells: int) -> None:
    """Record the size of this page's table, since work on a large one is queued from its start."""
    if run := current_run():
        visit().large_table_on = run.page if n_cells >= LARGE_TABLE_CELLS else None


def is_on_large_table() -> bool:
    run = current_run()
    return run is not None and visit().large_table_on == run.page


def threads_to_use() -> int:
    """Choose `n_jobs`. Only work that has its turn spreads out, and it leaves a core for other visitors."""
    task = _task.get()
    if not (task and task.has_turn and is_on_large_table()):
        return 1
    return -2 if sum(one.away_since is None for one in list(visits.values())) > 1 else -1


@contextmanager
def waiting(
    begin: Callable[[], None] = lambda: None,
    draw: Callable[[TaskStatus], None] = lambda _: None,
    *,
    is_large: Callable[[], bool] = lambda: False,
) -> Iterator[Task]:
    """Start a task for the present visitor, or go on with the one that this thread has.

    If they abandon it, their run ends as any stopped run does.
    """

    def show(status: TaskStatus) -> bool:
        try:
            end_run_if_superseded()
            draw(status)
        except StopException:
            return False
        return True

    if task := _task.get():
        yield task
        return
    token = _task.set(task := Task(begin, show, is_large, session()))
    try:
        yield task
    except AbandonedError:
        raise StopException from None
    finally:
        _task.reset(token)
        task.leave_queue()


def queued(make: Callable[[], Result]) -> Callable[[], Result]:
    """Make work that starts outside a page, as a download does, take turns like this page's own."""
    is_large = is_on_large_table()

    def run() -> Result:
        with waiting(is_large=lambda: is_large) as task, task.doing(Job(task)), at_checkpoints(task.check):
            return make()

    return run
