"""A different sheet for each student."""

import secrets
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from treetutor.data.table import Table
from treetutor.explain.numbers import counted
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.exercises import TOPICS, Exercise, ExerciseError, make_exercise
from treetutor.teaching.exercises.material import MOST_ROWS
from treetutor.teaching.worksheets.mixes import Mix
from treetutor.tree.tree import Tree

MOST_VARIANTS, MOST_EXERCISES = 200, 600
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
    return [mix.exercises[0] for mix in mixed_variants([topic], seed, count, table, progress)]


def mixed_variants(
    topics: Sequence[str], seed: int, count: int, table: Table | None = None, progress: Progress | None = None
) -> list[Mix]:
    """Each has an exercise on every topic. A topic added at the end leaves the others as they were."""
    _refuse_unless_possible(topics, seed, count, table)
    sheets: list[list[Exercise]] = [[] for _ in range(count)]
    for place, topic in enumerate(topics):
        drawing = _Drawing(topic, table, np.random.default_rng([seed, place] if place else seed))
        for number, sheet in enumerate(sheets):
            if progress:
                progress(place * count + number, len(topics) * count)
            if (exercise := drawing.another(beside=sheet)) is None:
                on = f" on {TOPICS[topic]}" if len(topics) > 1 else ""
                raise ExerciseError(
                    f"This table gave only {counted(number, 'different exercise')}{on}, not {count}. "
                    "Ask for fewer, or use a table with more rows."
                )
            sheet.append(exercise)
    return [Mix(seed, tuple(sheet)) for sheet in sheets]


def _refuse_unless_possible(topics: Sequence[str], seed: int, count: int, table: Table | None) -> None:
    if not 1 <= count <= MOST_VARIANTS:
        raise ExerciseError(f"There can be 1 to {MOST_VARIANTS} variants, not {count}.")
    if not topics or len(set(topics)) < len(topics):
        raise ExerciseError("Choose one or more topics, each of them once.")
    if count * len(topics) > MOST_EXERCISES:
        raise ExerciseError(
            f"A set can have {MOST_EXERCISES} exercises in all, "
            f"so {len(topics)} topics allow {MOST_EXERCISES // len(topics)} variants, not {count}."
        )
    for topic in topics:
        try:
            make_exercise(topic, seed, table)
        except ExerciseError as error:
            if len(topics) == 1:
                raise
            raise ExerciseError(f"{TOPICS[topic]} cannot be set. {error}") from None


class _Drawing:
    """One topic's exercises, each unlike those before it."""

    def __init__(self, topic: str, table: Table | None, rng: np.random.Generator) -> None:
        self._topic, self._table, self._rng, self._vary = topic, table, rng, _varying(table, rng)
        self._problems: set[Hashable] = set()
        self._answers: set[tuple[str, ...]] = set()

    def another(self, beside: Sequence[Exercise]) -> Exercise | None:
        for draw in range(_MOST_DRAWS):
            try:
                # The last resort is the whole table, which may have no row to spare.
                seed = int(self._rng.integers(2**62))
                table = self._vary() if draw < _MOST_DRAWS - 1 else self._table
                exercise = make_exercise(self._topic, seed, table)
            except ExerciseError:
                continue
            problem, answers = _problem(exercise), tuple(one.answer_text for one in exercise.questions)
            if problem in self._problems or (answers in self._answers and draw < _DRAWS_FOR_NEW_ANSWERS):
                continue
            if not any(_overlap(exercise, other) for other in beside):
                self._problems.add(problem)
                self._answers.add(answers)
                return exercise
        return None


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
    prompts = (question.prompt.text for question in exercise.questions)
    return (*_rows(exercise), exercise.statement.text, *prompts)


def _rows(exercise: Exercise) -> list[str]:
    """The same rows in another order are the same problem."""
    return sorted(map(str, exercise.frame.to_numpy().tolist()))


def _overlap(first: Exercise, second: Exercise) -> bool:
    """Whether what one prints, such as its tree or its stump, could answer the other."""
    return _rows(first) == _rows(second) or any(
        shown.given_tree and asked.answer_tree and _tests(shown.given_tree) == _tests(asked.answer_tree)
        for shown, asked in ((first, second), (second, first))
    )


def _tests(tree: Tree) -> set[str]:
    return {str(tree.condition_into(node)) for node in range(1, tree.n_nodes)}
