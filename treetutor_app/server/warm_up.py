"""Compiling the engine in another process while the server already answers.

numba holds the interpreter's lock for most of a compile, so a thread would slow every page.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from treetutor.jit import compiling
from treetutor_app.garbage import collect_less_often

_BACKGROUND_PRIORITY = 10
# The first page needs both cores of a small machine, and no compiled code.
_HEAD_START_SECONDS = 3
_FOR_SERVER = "--for-server"
_LARGE_JOB_CELLS = 10**9


@contextmanager
def warming_up() -> Iterator[None]:
    """Run the compiling process, and then load what it compiled into this one."""
    compiling.warming.is_under_way = True
    # -P keeps the working folder off the import path. If the process fails or is interrupted it says
    # nothing, and the server compiles for itself.
    command = [sys.executable, "-P", "-m", __name__, _FOR_SERVER]
    compiler = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    threading.Thread(target=_load_kernels, args=(compiler,), daemon=True).start()
    try:
        yield
    finally:
        compiler.terminate()


def _load_kernels(compiler: "subprocess.Popen[bytes]") -> None:
    # What the first page needs is imported while the browser is still opening.
    import_module("treetutor_app.views.grow.page")
    status = compiler.wait()
    compiling.warming.is_under_way = False
    if status == 0:
        compile_kernels()


def compile_kernels() -> None:
    """Run each compiled path once, which fills numba's cache or loads it. What Grow needs goes first."""
    from treetutor.data.encoded import encode
    from treetutor.ensembles.adaboost import fit_adaboost
    from treetutor.ensembles.gradient_boosting import fit_gradient_boosting
    from treetutor.ensembles.newton import fit_newton_boosting
    from treetutor.ensembles.settings import AdaBoostSettings, GradientSettings, NewtonSettings
    from treetutor.explain.working import Working
    from treetutor.growing.replay import Replay
    from treetutor.growing.settings import Settings
    from treetutor.pruning.compare_methods import compare_methods
    from treetutor.pruning.curves import step_curve
    from treetutor.pruning.learning import learn
    from treetutor.pruning.pessimistic.recounting import recounted
    from treetutor.pruning.roles import split_rows
    from treetutor.pruning.settings import Pruning
    from treetutor.tree.compact import descend_in_batches
    from treetutor.tree.editing import draft_of
    from treetutor_app.state.catalogue import load_builtin

    table = load_builtin("moons", rows=60)
    penguins = load_builtin("penguins")
    encoded = encode(table.X, table.y)
    # Categories, missing values, and a numeric target that takes many leaves.
    mixed = encode(penguins.X, penguins.X.index.to_series(name="row").astype(float))
    # With only the hot functions, which compile in seconds, a large table can already be grown.
    with compiling.job_of(_LARGE_JOB_CELLS):
        learned = learn(encoded, Settings("cart"))
        replay = Replay(learned.table, learned.settings, learned.grown)
        Working(replay, 0).cut_gains(0)
        replay.examine(1)
        # A column with few values, which is counted, and some rows held out.
        larger = load_builtin("moons", rows=2000)
        rounded = larger.X.round({larger.X.columns[0]: 0})
        learn(encode(rounded, larger.y, rounded.index % 4 > 0), Settings("cart", max_depth=2))
    with compiling.always_compiled():
        descend_in_batches([learned.tree.compact], encoded.values)
        for values in (encoded.values, encoded.values.copy("F")):
            learned.tree.predict(values)
        learned.tree.reached_nodes(encoded.values)
    with compiling.job_of(_LARGE_JOB_CELLS):
        learn(mixed, Settings("cart", max_depth=2))
    with compiling.always_compiled():
        learn(mixed, Settings("cart", max_leaf_nodes=300))

        amounts = encode(table.X, table.X.iloc[:, 0])
        fit_adaboost(amounts, AdaBoostSettings(n_estimators=2)).predict(amounts.values)
        # Only a split on categories sends an ensemble's rows on one by one.
        islands = encode(penguins.X.select_dtypes(exclude="number"), penguins.y)
        fit_adaboost(islands, AdaBoostSettings(n_estimators=1)).predict(islands.values)
        fit_gradient_boosting(encoded, GradientSettings(n_estimators=1))
        fit_newton_boosting(encoded, NewtonSettings(n_estimators=1))

        for compared in compare_methods(encoded, Settings("c45"), roles=split_rows(encoded)):
            step_curve(compared.learned)
        learn(encoded, Settings("cart"), Pruning(cp=0.01))
        recounted(draft_of(learned.tree), learned.table, learned.settings)

        votes = load_builtin("votes")
        learned = learn(encode(votes.X, votes.y), Settings("c50", rules=True))
        learned.predictor.predict(learned.table.values)
        Replay(learned.table, learned.settings, learned.grown).merges(0, 0)


def _exit_with_server() -> None:
    """The server holds the other end of standard input, which closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    collect_less_often()
    if _FOR_SERVER in sys.argv:
        threading.Thread(target=_exit_with_server, daemon=True).start()
        if hasattr(os, "nice"):
            os.nice(_BACKGROUND_PRIORITY)
        time.sleep(_HEAD_START_SECONDS)
    from treetutor.growing.grower import grow_nodes

    if grow_nodes.cache_files() is None:
        sys.exit("There is no folder to keep compiled code in. Set NUMBA_CACHE_DIR to one.")
    compile_kernels()


if __name__ == "__main__":
    main()
