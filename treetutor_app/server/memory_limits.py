"""How much more memory this process may take: within its budget, its container's cap and its rlimits."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from treetutor.data.limits import MEGABYTE
from treetutor_app.locations import MEMORY_VARIABLE

# The rest of a cap is left for other visitors' pages, for ensembles and for the compiler.
USABLE_SHARE = 0.75


def free_bytes() -> int:
    usage = psutil.Process().memory_info()
    machine = psutil.virtual_memory()
    chosen = os.environ.get(MEMORY_VARIABLE)
    budget = int(chosen) * MEGABYTE if chosen else USABLE_SHARE * machine.total
    room = [budget - usage.rss, machine.available]
    if sys.platform == "linux":
        import resource

        room += [USABLE_SHARE * cap - usage.rss for cap in cgroup_caps()]
        for kind, used in ((resource.RLIMIT_AS, usage.vms), (resource.RLIMIT_DATA, usage.data)):
            if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                # These count memory that is only set aside, of which an idle server has gigabytes.
                room.append(USABLE_SHARE * (cap - used))
    return int(min(room))


def cgroup_caps(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits of this process's control groups, version 1 or 2, and of those above them."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            own = Path(group.lstrip("/"))
            for folder in (own, *own.parents):
                # A container sees only part of the path, and no limit is written as "max".
                with suppress(OSError, ValueError):
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
