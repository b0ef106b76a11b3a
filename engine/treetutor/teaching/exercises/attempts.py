"""How far a student has got with an exercise, and the tally of their attempts."""

import re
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


_LETTERS = {Result.AT_ONCE: "A", Result.WITH_HELP: "W", Result.SHOWN: "S", None: "-"}


@dataclass
class Effort:
    """A student's progress on one question. Once it has a `result`, nothing changes it."""

    typed: str = ""
    verdict: Verdict | None = None
    n_wrong: int = 0
    n_hints: int = 0
    result: Result | None = None

    def answer(self, question: Question, typed: str) -> None:
        """Check a typed answer and record it. An unreadable one does not count as wrong."""
        if self.result:
            return
        self.typed, self.verdict = typed, check(question, typed)
        self.n_wrong += self.verdict.mark == Mark.WRONG
        if self.verdict.mark == Mark.RIGHT:
            self.result = Result.WITH_HELP if self.n_wrong or self.n_hints else Result.AT_ONCE

    def ask_for_help(self, question: Question) -> None:
        """Show the next hint, or the working if no hint is left."""
        if self.n_hints < len(question.hints) and not self.result:
            self.n_hints += 1
        else:
            self.result = self.result or Result.SHOWN


@dataclass
class Attempt:
    """A student's progress on one exercise. The last of `efforts` is the question on screen."""

    topic: str
    efforts: list[Effort] = field(default_factory=lambda: [Effort()])

    @property
    def is_begun(self) -> bool:
        return self.efforts != [Effort()]

    def move_on(self, n_questions: int) -> None:
        if self.efforts[-1].result and len(self.efforts) < n_questions:
            self.efforts.append(Effort())


def written_down(attempt: Attempt) -> str:
    """Encode an attempt as its topic, then each result, wrong answers and hints: "gain A00 W12 -01"."""
    efforts = (f"{_LETTERS[one.result]}{min(one.n_wrong, 9)}{min(one.n_hints, 9)}" for one in attempt.efforts)
    return " ".join([attempt.topic, *efforts])


def read_back(text: str) -> Attempt | None:
    """Decode the text of `written_down`. None if it is anything else."""
    if not re.fullmatch(r"\S+( [AWS][0-9]{2})* [AWS-][0-9]{2}", text):
        return None
    topic, *efforts = text.split()
    results = {letter: result for result, letter in _LETTERS.items()}
    return Attempt(
        topic, [Effort(n_wrong=int(one[1]), n_hints=int(one[2]), result=results[one[0]]) for one in efforts]
    )


def tally(attempts: Iterable[Attempt]) -> dict[str, Counter[Result]]:
    """The results by topic, for the topics that have any."""
    results: dict[str, Counter[Result]] = {}
    for attempt in attempts:
        for effort in attempt.efforts:
            if effort.result:
                results.setdefault(attempt.topic, Counter())[effort.result] += 1
    return results
