"""Several exercises on one sheet, and how they and their questions are numbered."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from treetutor.teaching.exercises import Exercise, Question


class ExerciseSet(NamedTuple):
    """One student's exercises, and the seed of the set that they were drawn for."""

    seed: int
    exercises: tuple[Exercise, ...]


Work = Exercise | ExerciseSet


class SheetPart(NamedTuple):
    """One exercise on a sheet. If it has the sheet to itself, its `number` is empty."""

    exercise: Exercise
    number: str

    @property
    def title(self) -> str:
        return f"{self.number}. {self.exercise.title}"

    def lettered(self) -> Iterator[tuple[str, Question]]:
        for place, question in enumerate(self.exercise.questions):
            yield f"{self.number}({ascii_lowercase[place]})", question


def parts_of(work: Work) -> list[SheetPart]:
    if isinstance(work, Exercise):
        return [SheetPart(work, "")]
    is_alone = len(work.exercises) == 1
    return [SheetPart(one, "" if is_alone else str(number)) for number, one in enumerate(work.exercises, 1)]
