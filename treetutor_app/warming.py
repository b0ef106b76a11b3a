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
from contextlib import contextmanager
from importlib import import_module

from treetutor import compiling

_BACKGROUND_PRIORITY = 10
# The first page needs both cores of a small machine, and no compiled code.
_HEAD_START_SECONDS = 3


@contextmanager
def warming_up() -> Iterator[None]:
    compiling.warming.is_under_way = True
    compiler = subprocess.Popen([sys.executable, "-m", __name__], stdout=subprocess.PIPE, text=True)
    threading.Thread(target=_take_over, args=(compiler,), daemon=True).start()
    try:
        yield
    finally:
        compiler.terminate()


def _take_over(compiler: "subprocess.Popen[str]") -> None:
    # What the first page needs is imported while the browser is still opening.
    import_module("treetutor_app.panels.growing")
    compiling.warming.follow(line.strip() for line in compiler.stdout or ())
    if compiler.wait() == 0:
        exercise_kernels(lambda: None)


def exercise_kernels(after_stage: Callable[[], object]) -> None:
    """Run each compiled path once, which fills numba's cache or loads it. What Grow needs goes first."""
    from treetutor.data.encoded import encode
    from treetutor.ensembles.adaboost import fit_adaboost
    from treetutor.ensembles.settings import AdaBoostSettings
    from treetutor.explain.working import Working
    from treetutor.growing.replay import Replay
    from treetutor.growing.settings import Settings
    from treetutor.pruning.comparing import compare_methods
    from treetutor.pruning.curves import step_curve
    from treetutor.pruning.learning import learn
    from treetutor.pruning.roles import split_rows
    from treetutor.tree.shortcuts import shortcut_ends
    from treetutor_app.catalogue import load_builtin

    table = load_builtin("moons", rows=60)
    encoded = encode(table.X, table.y)
    with compiling.always_compiled():
        learned = learn(encoded, Settings("cart"))
        replay = Replay(learned.table, learned.settings, learned.grown)
        Working(replay, 0).cut_gains(0)
        replay.examine(1)
        learned.tree.predict(encoded.values)
        learned.tree.ends(encoded.values)
        shortcut_ends([learned.tree.arrays], encoded.values)
        after_stage()
        amounts = encode(table.X, table.X.iloc[:, 0])
        # Rows with gaps reach every kernel that routes rows through an ensemble.
        fit_adaboost(amounts, AdaBoostSettings(n_estimators=2)).predict(amounts.values * math.nan)
        after_stage()
        for compared in compare_methods(encoded, Settings("c45"), roles=split_rows(encoded)):
            step_curve(compared.learned)
        after_stage()
        votes = load_builtin("votes")
        learned = learn(encode(votes.X, votes.y), Settings("c50", rules=True))
        learned.predictor.predict(learned.table.values)
        Replay(learned.table, learned.settings, learned.grown).merges(0, 0)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_BACKGROUND_PRIORITY)
    time.sleep(_HEAD_START_SECONDS)
    exercise_kernels(lambda: print(*compiling.compiled_kernels(), sep="\n", flush=True))
