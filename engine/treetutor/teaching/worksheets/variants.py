"""A different exercise for each student."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from treetutor.data.table import Table
from treetutor.explain.numbers import counted
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.exercises import Exercise, ExerciseError, make_exercise
from treetutor.teaching.exercises.material import MOST_ROWS

MOST_VARIANTS = 200
MOST_SEED = 999_999_999

_MOST_DRAWS = 40
_DRAWS_FOR_NEW_ANSWERS = 4  # a topic that is answered with Yes and No soon has none left
_SHARE_KEPT = 0.8


def secret_seed() -> int:
    """Whoever has a sheet's seed can make its key, so the default is one that nobody will come upon."""
    return MOST_SEED - secrets.randbelow(MOST_SEED // 2)


def variants(
    topic: str, seed: int, count: int, table: Table | None = None, progress: Progress | None = None
) -> list[Exercise]:
    """No two pose the same problem. Asking for more leaves the first ones as they were."""
    if not 1 <= count <= MOST_VARIANTS:
        raise ValueError(f"There can be 1 to {MOST_VARIANTS} variants, not {count}.")
    make_exercise(topic, seed, table)  # a table that cannot carry the topic is refused for its own reason
    rng = np.random.default_rng(seed)
    vary = _varying(table, rng)
    found: dict[Hashable, Exercise] = {}
    answers_seen = set()
    while len(found) < count:
        if progress:
            progress(len(found), count)
        for draw in range(_MOST_DRAWS):
            try:
                # The last resort is the whole table, which may have no row to spare.
                exercise = make_exercise(
                    topic, int(rng.integers(2**62)), vary() if draw < _MOST_DRAWS - 1 else table
                )
            except ExerciseError:
                continue
            problem, answers = _problem(exercise), tuple(one.answer_text for one in exercise.questions)
            if problem not in found and (answers not in answers_seen or draw >= _DRAWS_FOR_NEW_ANSWERS):
                found[problem] = exercise
                answers_seen.add(answers)
                break
        else:
            raise ExerciseError(
                f"This table gave only {counted(len(found), 'different exercise')}, not {count}. "
                "Ask for fewer, or use a table with more rows."
            )
    return list(found.values())


def _varying(table: Table | None, rng: np.random.Generator) -> Callable[[], Table | None]:
    """A table small enough to be set whole would be the same for everyone, so each loses a few rows."""
    complete = np.arange(0) if table is None else np.flatnonzero(table.X.notna().all(axis=1))
    if table is None or not 0 < len(complete) <= MOST_ROWS:
        return lambda: table

    def part() -> Table:
        rows = np.sort(rng.choice(complete, round(_SHARE_KEPT * len(complete)), replace=False))
        return replace(
            table, name=f"part of {table.name}", frame=table.frame.iloc[rows], lines=table.lines[rows]
        )

    return part


def _problem(exercise: Exercise) -> Hashable:
    """The same rows in another order are the same problem."""
    rows = sorted(map(str, exercise.frame.to_numpy().tolist()))
    prompts = (question.prompt.text for question in exercise.questions)
    return (*rows, exercise.statement.text, *prompts)
