"""A progress bar on the terminal, for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from treetutor.pruning.size_choice import Progress

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_FRAMES = 0.2


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """Show what is being done, and how far it is if that is reported. A pipe or a file gets nothing."""
    finished, start = threading.Event(), time.monotonic()
    counts: tuple[int, int | None] = 0, None

    def report(done: int, total: int) -> None:
        nonlocal counts
        counts = done, total

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich import console, progress

        columns = progress.TextColumn(doing, markup=False), progress.BarColumn(), "{task.fields[figures]}"
        terminal = console.Console(stderr=True)
        with progress.Progress(*columns, console=terminal, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(doing, total=None, figures="")
            while not finished.is_set():
                done, total = counts
                minutes, seconds = divmod(int(time.monotonic() - start), 60)
                figures = f"{done:,}/{total:,}  " if total else ""
                bar.update(task, completed=done, total=total, figures=f"{figures}{minutes}:{seconds:02}")
                finished.wait(_SECONDS_BETWEEN_FRAMES)

    if not sys.stderr.isatty():
        yield report
        return
    drawer = threading.Thread(target=draw)
    drawer.start()
    try:
        yield report
    finally:
        finished.set()
        drawer.join()
