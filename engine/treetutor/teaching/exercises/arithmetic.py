"""Evaluating a calculation such as ln(9)/2. Each step is one operation on floats, so none can run long."""

import math
import re
from collections.abc import Callable

from treetutor.text.messages import Message, quoted, sentences, tr

HOW_TO_ANSWER = Message("Type a number or a calculation, such as 0.25 or 1/4 or ln(9)/2.")
_DEEPEST = 40
# A logarithm takes its base along, from log_2, log_{2} or log_e; and from log2 if more is to come.
_TOKEN = re.compile(
    r"log ?_ ?(?:\((?:[\d.]+|e)\)|\d+(?:\.\d+)?|e)|log(?:\d+(?= ?\()|(?:2|10)(?= [\d.]))"
    r"|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|(?:ln|log|sqrt|exp|x|e)(?=ln|log|sqrt|exp|e\^|[^a-z]|$)|[^\W\d_]+|\S"
)
_NUMBER = re.compile(r"\.?\d.*")
_ROOTS = {"sqrt": 1 / 2, "√": 1 / 2, "cbrt": 1 / 3, "∛": 1 / 3}
_BASES = {"ln": math.e, "loge": math.e, "lb": 2.0, "ld": 2.0}
_NAMES = {*_ROOTS, *_BASES, "log", "lg", "exp", "pow", "power", "e"}
_END = ""


class UnreadableError(ValueError):
    """Raised when what was typed has no value. The message says why."""


def evaluate(text: str) -> float:
    """Evaluate lower-case text with decimal points, round brackets, + - * / ^ and a ; between arguments."""
    try:
        return _finite(_Calculation(_TOKEN.findall(text)).whole())
    except ZeroDivisionError:
        raise UnreadableError(tr("Your calculation divides by 0.")) from None
    except OverflowError:
        raise UnreadableError(tr("A number is too large to calculate with.")) from None


class _Calculation:
    """A recursive-descent parser, with a method for each level of precedence from the loosest."""

    def __init__(self, tokens: list[str]) -> None:
        self._left, self._depth = [_END, *reversed(tokens)], 0

    def whole(self) -> float:
        value = self._sum()
        if self._next != _END:
            raise self._out_of_place()
        return value

    def _sum(self) -> float:
        value = self._product()
        while self._next in ("+", "-"):
            value += self._product()
        return value

    def _product(self) -> float:
        value = self._signed(self._power)
        while True:
            if self._take("/"):
                value /= _finite(self._signed(self._power))
            elif self._take("*", "x") or self._next == "(" or _is_name(self._next):
                factor = self._signed(self._power)
                # As in the books, 0 × log 0 is 0.
                value = value * factor if value and factor else 0.0
            else:
                return value

    def _signed(self, unsigned: Callable[[], float]) -> float:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise UnreadableError(tr("There are too many brackets inside one another."))
        sign = self._take("+", "-")
        value = self._signed(unsigned) if sign else unsigned()
        self._depth -= 1
        return -value if sign == "-" else value

    def _power(self) -> float:
        value = self._term()
        if self._take("%"):
            value /= 100
        return _raised(value, self._signed(self._power)) if self._take("^") else value

    def _term(self) -> float:
        if self._next == "(":
            return self._arguments(1)[0]
        if _NUMBER.fullmatch(self._next):
            if math.isinf(number := float(self._left.pop())):
                raise OverflowError
            return number
        if not _is_name(self._next):
            raise self._out_of_place()
        name = self._left.pop()
        if name == "e":
            return math.e
        if name in _ROOTS:
            return _raised(self._argument(), _ROOTS[name])
        if name == "exp":
            return _raised(math.e, self._argument())
        if name.startswith("pow"):
            arguments = self._arguments(2)
            if len(arguments) < 2:
                raise UnreadableError(
                    tr("A power needs two numbers, as in {example}.", example=f"{name}(2, 3)")
                )
            return _raised(*arguments)
        return self._logarithm(name)

    def _logarithm(self, name: str) -> float:
        if name in ("log", "lg"):
            arguments = self._arguments(2) if self._next == "(" else []
            if len(arguments) < 2:
                raise UnreadableError(
                    tr(
                        "Books use {name} for different bases. Type log2(…), ln(…) or log10(…).",
                        name=quoted(name),
                    )
                )
            return _log(*arguments)
        written_base = name.removeprefix("log").strip("_() ")
        if name not in _BASES and not re.fullmatch(r"e|\d+\.?\d*|\.\d+", written_base):
            raise UnreadableError(tr("{text} cannot be the base of a logarithm.", text=quoted(written_base)))
        is_bracketed, value = self._next == "(", self._argument()
        if self._next == "/" and not is_bracketed:
            raise UnreadableError(tr("Use brackets after a logarithm, because ln(9/2) is not ln(9)/2."))
        return _log(value, _BASES.get(name) or (math.e if written_base == "e" else float(written_base)))

    def _argument(self) -> float:
        """Parse a function's argument, so that ln(3)^2 squares the logarithm and ln 3^2 the 3."""
        return self._arguments(1)[0] if self._next == "(" else self._signed(self._power)

    def _arguments(self, most: int) -> list[float]:
        if not self._take("("):
            raise self._out_of_place()
        values = [self._sum()]
        while len(values) < most and self._take(";"):
            values.append(self._sum())
        if not self._take(")"):
            raise self._out_of_place() if self._next else UnreadableError(tr("A bracket is not closed."))
        return values

    @property
    def _next(self) -> str:
        return self._left[-1]

    def _take(self, *wanted: str) -> str | None:
        return self._left.pop() if self._next in wanted else None

    def _out_of_place(self) -> UnreadableError:
        token = self._next
        if token == _END:
            return UnreadableError(tr("A number is missing at the end."))
        if token == ")":
            return UnreadableError(tr("A bracket closes too early, or was never opened."))
        if _NUMBER.fullmatch(token):
            return UnreadableError(tr("A sign such as × or + is missing before {number}.", number=token))
        problem = tr("{text} cannot be read at that place.", text=quoted(token.replace(";", ",")))
        return UnreadableError(sentences(problem, HOW_TO_ANSWER.tr()).text)


def _is_name(token: str) -> bool:
    return token in _NAMES or bool(re.match(r"log[\d _]", token))


def _log(value: float, base: float) -> float:
    if value < 0:
        raise UnreadableError(tr("A negative number has no logarithm."))
    if _finite(base) <= 0 or base == 1:
        raise UnreadableError(tr("The base of a logarithm must be greater than 0, and not 1."))
    return (math.log(value) if value else -math.inf) / math.log(base)


def _raised(base: float, exponent: float) -> float:
    power: float | complex = _finite(base) ** _finite(exponent)
    if isinstance(power, complex):
        raise UnreadableError(tr("Your calculation takes the root of a negative number."))
    return power


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise UnreadableError(tr("The result is not finite. Does your calculation take the logarithm of 0?"))
    return value
