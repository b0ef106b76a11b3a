"""A different sheet for each student."""

import secrets
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from treetutor.data.table import Table
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.exercises import TOPICS, Exercise, ExerciseError, make_exercise
from treetutor.teaching.exercises.exercise_data import MOST_ROWS
from treetutor.teaching.worksheets.mixes import ExerciseSet
from treetutor.text.messages import Message, sentences, tr, tr_data
from treetutor.tree.editing import sum_over_leaves
from treetutor.tree.tree import Tree

MOST_VARIANTS, MOST_EXERCISES = 200, 600
MOST_SEED = 999_999_999
# Too many to try one by one against a sheet, yet a browser and a spreadsheet keep every digit.
MOST_SECRET_SEED = 10**15 - 1

_MOST_DRAWS = 40
_DRAWS_FOR_NEW_ANSWERS = 4  # a topic that is answered with Yes and No soon has none left
# At first, and then for each variant. Some tables have a tie in every sample, and must not take long.
_FIRST_SPARE_DRAWS, _MORE_SPARE_DRAWS = 12, 3
_SHARE_KEPT = 0.8
# The commonest on generated tables, so that few draws are lost.
_USUAL_WORKLOADS = {"id3": (7, 2), "cost-complexity": (5, 0), "pessimistic": (3, 2)}
_TOO_FEW = Message(
    "For the topic “{topic}”, this table gives only {n} exercise, not {count}.",
    "For the topic “{topic}”, this table gives only {n} different exercises, not {count}.",
)


def secret_seed() -> int:
    """A fresh seed of fifteen digits, for one set. Whoever has it can make the keys."""
    return 10**14 + secrets.randbelow(MOST_SECRET_SEED + 1 - 10**14)


def variants(
    topic: str, seed: int, count: int, table: Table | None = None, progress: Progress | None = None
) -> list[Exercise]:
    """Make `count` different exercises on a topic. Asking for more leaves the first ones as they were."""
    return [mix.exercises[0] for mix in mixed_variants([topic], seed, count, table, progress)]


def mixed_variants(
    topics: Sequence[str],
    seed: int,
    count: int,
    table: Table | None = None,
    progress: Progress | None = None,
    *,
    half: bool = True,
) -> list[ExerciseSet]:
    """Make `count` sheets with an exercise on every topic. A topic added last leaves the others unchanged.

    `half` says whether AdaBoost's α has the factor ½, on every sheet.
    """
    _refuse_unless_possible(topics, seed, count, table)
    sheets: list[list[Exercise]] = [[] for _ in range(count)]
    for place, topic in enumerate(topics):
        drawing = _VariantSampler(topic, table, np.random.default_rng([seed, place] if place else seed), half)
        for number, sheet in enumerate(sheets):
            if progress:
                progress(place * count + number, len(topics) * count)
            if (exercise := drawing.another(beside=sheet)) is None:
                problem = _TOO_FEW.tr(n=number, count=count, topic=TOPICS[topic])
                raise ExerciseError(sentences(problem, tr("Ask for fewer, or use a larger table.")).text)
            sheet.append(exercise)
    return [ExerciseSet(seed, tuple(sheet)) for sheet in sheets]


def _refuse_unless_possible(topics: Sequence[str], seed: int, count: int, table: Table | None) -> None:
    if not 1 <= count <= MOST_VARIANTS:
        raise ExerciseError(tr("There can be 1 to {most} variants, not {n}.", most=MOST_VARIANTS, n=count))
    if not topics or len(set(topics)) < len(topics):
        raise ExerciseError(tr("Choose one or more topics, each of them once."))
    if count * len(topics) > MOST_EXERCISES:
        problem = Message(
            "A set can have {most} exercises, so {n} topics allow {allowed} variants, not {count}."
        )
        allowed = MOST_EXERCISES // len(topics)
        raise ExerciseError(problem.tr(most=MOST_EXERCISES, n=len(topics), allowed=allowed, count=count))
    for topic in topics:
        try:
            make_exercise(topic, seed, table)
        except ExerciseError as error:
            if len(topics) == 1:
                raise
            unsuited = tr("The table does not suit the topic “{topic}”.", topic=TOPICS[topic])
            raise ExerciseError(sentences(unsuited, str(error)).text) from None


class _VariantSampler:
    """Draws one topic's exercises, each unlike those before it."""

    def __init__(self, topic: str, table: Table | None, rng: np.random.Generator, half: bool) -> None:
        self._topic, self._table, self._rng, self._vary = topic, table, rng, _varying(table, rng)
        self._half, self._workload = half, _USUAL_WORKLOADS.get(topic) if table is None else None
        self._problems: set[Hashable] = set()
        self._answers: set[tuple[str, ...]] = set()
        self._spare_draws, self._keeps_even = _FIRST_SPARE_DRAWS, True

    def another(self, beside: Sequence[Exercise]) -> Exercise | None:
        """The next exercise. If the table allows, it is of the same size, with no close choice or hint."""
        self._spare_draws += _MORE_SPARE_DRAWS
        exercise = None
        for exercise in self._even_exercises(beside):
            is_close = any(one.is_close for one in (*exercise.questions, *exercise.steps))
            has_hint = any(_hints(exercise, other) or _hints(other, exercise) for other in beside)
            if not (is_close or has_hint) or not self._spare_draws:
                break
            self._spare_draws -= 1
        if exercise:
            self._workload = self._workload or _workload(exercise)
            self._problems.add(_problem(exercise))
            self._answers.add(_answers(exercise))
        return exercise

    def _even_exercises(self, beside: Sequence[Exercise]) -> Iterator[Exercise]:
        """The new exercises that ask as much as the others. Once the table has none left, any."""
        exercise, is_found = None, False
        for exercise in self._new_exercises(beside):
            if not self._keeps_even or self._workload in (None, _workload(exercise)):
                is_found = True
                yield exercise
        if exercise and not is_found:
            # A generated table never runs out. Any other would cost every draw for every variant.
            self._keeps_even = self._table is None
            yield exercise

    def _new_exercises(self, beside: Sequence[Exercise]) -> Iterator[Exercise]:
        for draw in range(_MOST_DRAWS):
            try:
                # The last resort is the whole table, which may have no row to spare.
                seed = int(self._rng.integers(2**62))
                table = self._vary() if draw < _MOST_DRAWS - 1 else self._table
                exercise = make_exercise(self._topic, seed, table, half=self._half)
            except ExerciseError:
                continue
            if _problem(exercise) in self._problems:
                continue
            if _answers(exercise) in self._answers and draw < _DRAWS_FOR_NEW_ANSWERS:
                continue
            if not any(_overlap(exercise, other) for other in beside):
                yield exercise


def _varying(table: Table | None, rng: np.random.Generator) -> Callable[[], Table | None]:
    """A source of tables for the variants. A small table loses a few rows each time, so that they differ."""
    complete = np.arange(0) if table is None else np.flatnonzero(table.X.notna().all(axis=1))
    if table is None or not 0 < len(complete) <= MOST_ROWS:
        return lambda: table

    def part() -> Table:
        rows = np.sort(rng.choice(complete, round(_SHARE_KEPT * len(complete)), replace=False))
        name = tr("{table} (part)", table=tr_data(table.name))
        return replace(table, name=name, frame=table.frame.iloc[rows], lines=table.lines[rows])

    return part


def _problem(exercise: Exercise) -> Hashable:
    """A key that is equal for two exercises that pose the same problem."""
    return (*_rows(exercise), exercise.key, *(question.key for question in exercise.questions))


def _workload(exercise: Exercise) -> tuple[int, int]:
    """The number of questions, and of the splits to find or the leaves to estimate."""
    size, grown, given = 0, exercise.answer_tree, exercise.given_tree
    if exercise.topic == "id3" and grown:
        size = grown.n_nodes - grown.n_leaves
    elif exercise.topic == "pessimistic" and given and exercise.judged_node is not None:
        size = int(sum_over_leaves(given, np.ones(given.n_nodes))[exercise.judged_node])
    return len(exercise.questions), size


def _answers(exercise: Exercise) -> tuple[str, ...]:
    return tuple(question.answer_text for question in exercise.original.questions)


def _rows(exercise: Exercise) -> list[str]:
    """The rows as sorted text, so that their order does not count."""
    return sorted(map(str, exercise.original.frame.to_numpy().tolist()))


def _overlap(first: Exercise, second: Exercise) -> bool:
    """Whether what one prints, such as its tree or its stump, could answer the other."""
    return _rows(first) == _rows(second) or any(
        shown.given_tree and asked.answer_tree and _tests(shown.given_tree) == _tests(asked.answer_tree)
        for shown, asked in permutations((first.original, second.original))
    )


def _hints(shown: Exercise, asked: Exercise) -> bool:
    """Whether one prints, for its own rows, the very threshold that the other asks for."""
    shown, asked = shown.original, asked.original
    printed = [shown.key, *(question.key for question in shown.questions)]
    printed += _tests(shown.given_tree) if shown.given_tree else ()
    return any(text in line for one in asked.questions for text in one.giveaways for line in printed)


def _tests(tree: Tree) -> set[str]:
    return {str(tree.condition_into(node)) for node in range(1, tree.n_nodes)}
