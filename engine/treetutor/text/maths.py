"""Small pieces of formulas, as plain text and as MathML."""

from collections.abc import Sequence

from treetutor.text.markup import Written, escape, joined
from treetutor.text.numbers import MINUS, amount, figure

_MAX_TERMS = 8


def number(text: str) -> Written:
    return Written(text, f"<mn>{text}</mn>")


def value(quantity: float) -> Written:
    return number(figure(quantity) if quantity else "0")


def rows(weight: float) -> Written:
    """Write a number of rows, or a weight, without needless decimals."""
    return number(amount(weight))


def name(text: str) -> Written:
    return Written(text, f"<mi>{escape(text)}</mi>")


def text(words: str) -> Written:
    """Write a user's label. As a `name`, a single letter would be set in italics."""
    return Written(words, f"<mtext>{escape(words)}</mtext>")


def operator(sign: str) -> Written:
    return Written(f" {sign} ", f'<mo form="infix">{escape(sign)}</mo>')


EQUALS, PLUS, LESS = operator("="), operator("+"), operator(MINUS)
TIMES = Written(" × ", '<mo lspace="0.1em" rspace="0.1em">×</mo>')
NEGATIVE = Written(MINUS, f'<mo form="prefix">{MINUS}</mo>')
OPEN = Written("(", '<mo stretchy="false">(</mo>')
CLOSE = Written(")", '<mo stretchy="false">)</mo>')
DOTS = Written("…", "<mi>…</mi>")


def group(*pieces: Written) -> Written:
    inner = joined(pieces)
    return Written(inner.text, f"<mrow>{inner.html}</mrow>")


def signed(quantity: float) -> Written:
    """Write a value to follow an operator: in brackets, if it is negative."""
    return group(OPEN, value(quantity), CLOSE) if quantity < 0 else value(quantity)


def fraction(top: Written, bottom: Written) -> Written:
    top_text, bottom_text = (f"({side.text})" if " " in side.text else side.text for side in (top, bottom))
    return Written(f"{top_text}/{bottom_text}", f"<mfrac>{top.html}{bottom.html}</mfrac>")


def share(part: float, whole: float) -> Written:
    return fraction(rows(part), rows(whole))


def enclosed(inner: Written) -> Written:
    # A fraction's brackets are enlarged by hand: few machines have a font that can stretch them.
    size = ' mathsize="1.6em"' if "<mfrac>" in inner.html else ""
    opening, closing = (f'<mo stretchy="false"{size}>{bracket}</mo>' for bracket in "()")
    return Written(f"({inner.text})", f"<mrow>{opening}{inner.html}{closing}</mrow>")


def power(base: Written, exponent: Written) -> Written:
    raised = exponent.text if exponent.text.isalnum() else f"({exponent.text})"
    return Written(f"{base.text}^{raised}", f"<msup>{base.html}{exponent.html}</msup>")


def squared(base: Written) -> Written:
    return Written(f"({base.text})²", power(enclosed(base), number("2")).html)


def root(inner: Written) -> Written:
    # Drawn by hand: without a mathematical font, <msqrt> covers only the top of a fraction.
    size = ' mathsize="2.3em"' if "<mfrac>" in inner.html else ""
    sign = f'<mo stretchy="false" lspace="0.1em" rspace="0"{size}>√</mo>'
    roofed = f'<mrow style="border-top:0.07em solid;padding-top:0.1em">{inner.html}</mrow>'
    return Written(f"√({inner.text})", f"<mrow>{sign}{roofed}</mrow>")


def log2(argument: Written) -> Written:
    space = '<mspace width="0.15em"></mspace>'
    return Written(
        f"log₂({argument.text})", f"{space}<msub><mi>log</mi><mn>2</mn></msub>{space}{argument.html}"
    )


def series(sign: Written, terms: Sequence[Written], first_sign: Written | None = None) -> list[Written]:
    """Put a sign before each term. A long series shows only its start and its end."""
    if len(terms) > _MAX_TERMS:
        terms = [*terms[: _MAX_TERMS - 3], DOTS, terms[-1]]
    signs = [sign if first_sign is None else first_sign, *[sign] * (len(terms) - 1)]
    return [group(before, term) for before, term in zip(signs, terms, strict=False)]


def equation(*pieces: Written) -> Written:
    """Make a displayed formula. Each piece is its own <math>, since browsers never wrap inside one."""
    html = "<wbr>".join(f'<math displaystyle="true">{piece.html}</math>' for piece in pieces)
    return Written("  " + " ".join(joined(pieces).text.split()), f'<p class="formula">{html}</p>')


def defined(symbol: str) -> Written:
    """Write the start of an equation, "symbol ="."""
    return group(name(symbol), EQUALS)


def result(quantity: float) -> Written:
    return group(EQUALS, number(figure(quantity)))
