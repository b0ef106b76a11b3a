"""How far a student has got with an exercise, and the tally of a sitting."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

from treetutor.teaching.exercises.checking import Mark, Verdict, check
from treetutor.teaching.exercises.records import Question


class Result(Enum):
    AT_ONCE = "right at once"
    WITH_HELP = "right after a hint or another try"
    SHOWN = "working shown"


@dataclass
class Effort:
    """At one question. Once it has a `result`, nothing changes it."""

    typed: str = ""
    verdict: Verdict | None = None
    n_wrong: int = 0
    n_hints: int = 0
    result: Result | None = None

    def answer(self, question: Question, typed: str) -> None:
        """What cannot be read as an answer costs nothing."""
        if self.result:
            return
        self.typed, self.verdict = typed, check(question, typed)
        self.n_wrong += self.verdict.mark == Mark.WRONG
        if self.verdict.mark == Mark.RIGHT:
            self.result = Result.WITH_HELP if self.n_wrong or self.n_hints else Result.AT_ONCE

    def ask_for_help(self, question: Question) -> None:
        """The hints one at a time, and then the working."""
        if self.n_hints < len(question.hints) and not self.result:
            self.n_hints += 1
        else:
            self.result = self.result or Result.SHOWN


@dataclass
class Attempt:
    """At one exercise. The last effort is the question on screen."""

    topic: str
    efforts: list[Effort] = field(default_factory=lambda: [Effort()])

    def move_on(self, n_questions: int) -> None:
        if self.efforts[-1].result and len(self.efforts) < n_questions:
            self.efforts.append(Effort())


def tally(attempts: Iterable[Attempt]) -> dict[str, Counter[Result]]:
    """The results by topic, for the topics that have any."""
    results: dict[str, Counter[Result]] = {}
    for attempt in attempts:
        for effort in attempt.efforts:
            if effort.result:
                results.setdefault(attempt.topic, Counter())[effort.result] += 1
    return results
