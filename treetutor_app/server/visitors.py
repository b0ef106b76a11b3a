"""Who is here, and what Streamlit knows of whether they are still waiting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from treetutor_app.server import queueing
from treetutor_app.server.queueing import AbandonedError, Status, Task
from treetutor_app.server.streamlit_insides import StopException, current_run, end_run_if_overtaken

# One tree on this many cells takes about a tenth of a second.
LARGE_TABLE_CELLS = 200_000


@dataclass(eq=False)
class Visit:
    """`large_table_on` names the page that last loaded a table, if that was a large one."""

    large_table_on: str | None = None
    away_since: float | None = None


visits: dict[str, Visit] = {}


def session() -> str:
    """Empty outside a page, as in a download."""
    run = current_run()
    if run is None:
        return ""
    visits.setdefault(run.session, Visit())
    return run.session


def note_table(n_cells: int) -> None:
    """What this page goes on to make from a large table is queued from its start."""
    if run := current_run():
        visits[session()].large_table_on = run.page if n_cells >= LARGE_TABLE_CELLS else None


def is_on_large_table() -> bool:
    run = current_run()
    return run is not None and visits[session()].large_table_on == run.page


def threads_to_use() -> int:
    """As `n_jobs`. Only work that has its turn spreads out, and it leaves a core for any other visitors."""
    if not (queueing.has_turn() and is_on_large_table()):
        return 1
    return -2 if sum(visit.away_since is None for visit in list(visits.values())) > 1 else -1


@dataclass
class _Watcher:
    begin: Callable[[], None]
    draw: Callable[[Status], None]

    def show(self, status: Status) -> bool:
        if current_run() is None:
            return True
        try:
            end_run_if_overtaken()
            self.draw(status)
        except StopException:
            return False
        return True


@contextmanager
def waiting(
    begin: Callable[[], None] = lambda: None,
    draw: Callable[[Status], None] = lambda _: None,
    *,
    is_large: Callable[[], bool] = lambda: False,
) -> Iterator[Task]:
    """The present visitor's task. If they abandon it, their run ends as any stopped run does."""
    try:
        with queueing.task(lambda: Task(_Watcher(begin, draw), is_large)) as task:
            yield task
    except AbandonedError:
        raise StopException from None
