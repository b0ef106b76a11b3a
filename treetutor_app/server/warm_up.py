"""Compiling the engine in another process while the server already answers.

numba holds the interpreter's lock for most of a compile, so a thread would slow every page.
"""

import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from treetutor.jit import compiling

_BACKGROUND_PRIORITY = 10
# The first page needs both cores of a small machine, and no compiled code.
_HEAD_START_SECONDS = 3


@contextmanager
def warming_up() -> Iterator[None]:
    """Run the compiling process, and load each kernel into this one when it is ready."""
    compiling.warming.is_under_way = True
    compiler = subprocess.Popen([sys.executable, "-m", __name__], stdout=subprocess.PIPE, text=True)
    threading.Thread(target=_load_kernels, args=(compiler,), daemon=True).start()
    try:
        yield
    finally:
        compiler.terminate()


def _load_kernels(compiler: "subprocess.Popen[str]") -> None:
    # What the first page needs is imported while the browser is still opening.
    import_module("treetutor_app.views.grow.page")
    compiling.warming.follow(line.strip() for line in compiler.stdout or ())
    if compiler.wait() == 0:
        compile_kernels()


def compile_kernels(stage: Callable[[str], AbstractContextManager[object]] = nullcontext) -> None:
    """Run each compiled path once, which fills numba's cache or loads it. What Grow needs goes first."""
    from treetutor.data.encoded import encode
    from treetutor.ensembles.adaboost import fit_adaboost
    from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
    from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings
    from treetutor.explain.working import Working
    from treetutor.growing.replay import Replay
    from treetutor.growing.settings import Settings
    from treetutor.pruning.compare_methods import compare_methods
    from treetutor.pruning.curves import step_curve
    from treetutor.pruning.learning import learn
    from treetutor.pruning.pessimistic.recounting import recounted
    from treetutor.pruning.roles import split_rows
    from treetutor.pruning.settings import Pruning
    from treetutor.tree.editing import draft_of
    from treetutor.tree.shortcuts import shortcut_ends
    from treetutor_app.state.catalogue import load_builtin

    table = load_builtin("moons", rows=60)
    encoded = encode(table.X, table.y)
    with compiling.always_compiled():
        with stage("growing"):
            learned = learn(encoded, Settings("cart"))
            replay = Replay(learned.table, learned.settings, learned.grown)
            Working(replay, 0).cut_gains(0)
            replay.examine(1)
            for values in (encoded.values, encoded.values.copy("F")):
                learned.tree.predict(values)
            learned.tree.reached_nodes(encoded.values)
            shortcut_ends([learned.tree.shortcuts], encoded.values)
        with stage("ensembles"):
            amounts = encode(table.X, table.X.iloc[:, 0])
            # Rows with missing values reach every kernel that routes rows through an ensemble.
            fit_adaboost(amounts, AdaBoostSettings(n_estimators=2)).predict(amounts.values * math.nan)
            fit_gradient_boosting(encoded, GradientSettings(n_estimators=1))
        with stage("pruning"):
            for compared in compare_methods(encoded, Settings("c45"), roles=split_rows(encoded)):
                step_curve(compared.learned)
            learn(encoded, Settings("cart"), Pruning(cp=0.01))
            recounted(draft_of(learned.tree), learned.table, learned.settings)
        with stage("c50"):
            votes = load_builtin("votes")
            learned = learn(encode(votes.X, votes.y), Settings("c50", rules=True))
            learned.predictor.predict(learned.table.values)
            Replay(learned.table, learned.settings, learned.grown).merges(0, 0)


@contextmanager
def one_process_at_a_time(stage: str) -> Iterator[None]:
    """Lock a stage, so that of servers that start together one compiles it and the others load it."""
    import numba

    folder = Path(numba.njit(cache=True)(compile_kernels).stats.cache_path)
    with FileLock(folder / f"compiling-{stage}.lock"):
        yield
    print(*compiling.compiled_kernels(), sep="\n", flush=True)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_BACKGROUND_PRIORITY)
    time.sleep(_HEAD_START_SECONDS)
    compile_kernels(one_process_at_a_time)
