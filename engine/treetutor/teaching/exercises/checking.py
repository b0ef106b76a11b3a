"""Judging an answer, and naming the slip that explains a wrong one."""

from enum import Enum
from typing import NamedTuple

from treetutor.teaching.exercises.answer_parsing import TypedNumber, possible_values
from treetutor.teaching.exercises.arithmetic import UnreadableError
from treetutor.teaching.exercises.records import Question, Slip
from treetutor.text.markup import NOTHING, RichText, as_rich_text
from treetutor.text.messages import Message, rich, sentences
from treetutor.text.numbers import format_number

# A slip is named only this near to its figure, as a share of the tolerance. The stated tolerance is
# generous, and at that width a question's eight slips would between them explain too many stray numbers.
_SLIP_REACH = 0.5
_NEAR_MISS = 3
_DUST = 1e-9
CORRECT, NOT_CORRECT = Message("**Correct.**"), Message("**Not correct.**")


class Mark(Enum):
    RIGHT = "right"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


class Verdict(NamedTuple):
    """The mark for an answer, the message to show, and the names of the slips that explain it."""

    mark: Mark
    message: RichText
    slips: tuple[str, ...] = ()
    offers_hint: bool = False  # since nothing explains the answer


def check(question: Question, typed: str) -> Verdict:
    """Mark an answer: a number or a calculation as it was typed, or the option that was chosen."""
    if isinstance(question.answer, str):
        return _check_choice(question, typed)
    try:
        readings = readings_of(question, typed)
    except UnreadableError as error:
        return Verdict(Mark.UNREADABLE, as_rich_text(str(error)))
    verdicts = {reading: _check_number(question, question.answer, reading) for reading in readings}
    reading, verdict = max(verdicts.items(), key=lambda one: (one[1].mark == Mark.RIGHT, bool(one[1].slips)))
    if reading.is_worked_out and verdict.mark == Mark.WRONG:
        value = rich("Your calculation gives {value}.", value=format_number(reading.value))
        return verdict._replace(message=sentences(value, verdict.message))
    return verdict


def readings_of(question: Question, typed: str) -> list[TypedNumber]:
    """Every number that the text could mean as an answer to this question. Raises UnreadableError if none."""
    readings = possible_values(typed, is_count=isinstance(question.answer, int))
    if question.is_share:
        # No share is above 1, so that is a percentage without its sign, unless it is a count given in error.
        counts = [slip.value for slip in question.slips if slip.name == "count"]
        readings += [one.as_percent for one in readings if one.value > 1 and one.value not in counts]
    return readings


def _check_choice(question: Question, chosen: str) -> Verdict:
    if chosen not in question.options:
        return Verdict(Mark.UNREADABLE, rich("Choose one of the answers."))
    if chosen == question.answer:
        return _right(question)
    for alternative in question.alternatives:
        if chosen == alternative.value:
            return Verdict(Mark.RIGHT, sentences(CORRECT.rich(), alternative.remark))
    return _wrong([slip for slip in question.slips if slip.value == chosen])


def _check_number(question: Question, answer: float, reading: TypedNumber) -> Verdict:
    value, tolerance = reading.value, question.tolerance
    if any(low <= value < high for low, high in question.spans):
        low, high = question.spans[0]
        return _right(question, NOTHING if low <= value < high else rich("Your threshold has the same gain."))
    reach = slip_reach(question, reading.rounding)
    explaining = [slip for slip in question.slips if _is_within(value, float(slip.value), reach)]
    if not question.spans and _is_within(value, answer, tolerance):
        # A slip can move a small figure by less than the tolerance, yet by more than rounding would.
        hidden = [slip for slip in explaining if _is_within(value, float(slip.value), reading.rounding)]
        if hidden and not _is_within(value, answer, reach):
            caution = sentences(
                rich("Your answer is close enough, but check your method."), hidden[0].message
            )
            return _right(question, caution)._replace(slips=tuple(slip.name for slip in hidden))
        return _right(question)
    for alternative in question.alternatives:
        if _is_within(value, float(alternative.value), min(tolerance, reading.rounding)):
            return _right(question, alternative.remark)
    if not explaining and _is_within(value, answer, _NEAR_MISS * tolerance):
        message = rich("**Almost correct.** Check your calculation, and keep three decimals at each step.")
        return Verdict(Mark.WRONG, message)
    return _wrong(sorted(explaining, key=lambda slip: abs(value - float(slip.value))))


def slip_reach(question: Question, rounding: float) -> float:
    """How near to a slip's figure an answer must be for the slip to be named."""
    return min(question.tolerance, _SLIP_REACH * question.tolerance + rounding)


def _is_within(value: float, wanted: float, reach: float) -> bool:
    return abs(value - wanted) <= reach * (1 + _DUST) + _DUST * 1e-3 * abs(wanted)


def answer_sentence(question: Question) -> RichText:
    return rich("The answer is **{answer}**.", answer=question.answer_text)


def _right(question: Question, remark: RichText = NOTHING) -> Verdict:
    return Verdict(Mark.RIGHT, sentences(CORRECT.rich(), answer_sentence(question), remark))


def _wrong(slips: list[Slip]) -> Verdict:
    """The verdict on a wrong answer. It names every slip that gives the same figure."""
    if not slips:
        message = sentences(NOT_CORRECT.rich(), rich("Try again, or ask for a hint."))
        return Verdict(Mark.WRONG, message, offers_hint=True)
    first, *others = dict.fromkeys(slip.message for slip in slips)
    also = (sentences(rich("Another mistake gives the same answer."), other) for other in others)
    return Verdict(
        Mark.WRONG, sentences(NOT_CORRECT.rich(), first, *also), tuple(slip.name for slip in slips)
    )
