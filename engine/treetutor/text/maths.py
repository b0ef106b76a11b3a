"""Small pieces of formulas, as plain text and as MathML."""

from collections.abc import Sequence

from treetutor.text.markup import RichText, escape, joined
from treetutor.text.numbers import MINUS, format_count, format_number

_MAX_TERMS = 8


def number(text: str) -> RichText:
    return RichText(text, f"<mn>{text}</mn>")


def value(quantity: float) -> RichText:
    return number(format_number(quantity) if quantity else "0")


def rows(weight: float) -> RichText:
    """Write a number of rows, or a weight, without needless decimals."""
    return number(format_count(weight))


def name(text: str) -> RichText:
    return RichText(text, f"<mi>{escape(text)}</mi>")


def text(words: str) -> RichText:
    """Write a user's label. As a `name`, a single letter would be set in italics."""
    return RichText(words, f"<mtext>{escape(words)}</mtext>")


def operator(sign: str) -> RichText:
    return RichText(f" {sign} ", f'<mo form="infix">{escape(sign)}</mo>')


EQUALS, PLUS, LESS = operator("="), operator("+"), operator(MINUS)
TIMES = RichText(" × ", '<mo lspace="0.1em" rspace="0.1em">×</mo>')
NEGATIVE = RichText(MINUS, f'<mo form="prefix">{MINUS}</mo>')
OPEN = RichText("(", '<mo stretchy="false">(</mo>')
CLOSE = RichText(")", '<mo stretchy="false">)</mo>')
ONE, TWO = number("1"), number("2")
DOTS = RichText("…", "<mi>…</mi>")


def group(*pieces: RichText) -> RichText:
    inner = joined(pieces)
    return RichText(inner.text, f"<mrow>{inner.html}</mrow>")


def bracketed(*pieces: RichText) -> RichText:
    return group(OPEN, *pieces, CLOSE)


def signed(quantity: float) -> RichText:
    """Write a value to follow an operator: in brackets, if it is negative."""
    return bracketed(value(quantity)) if quantity < 0 else value(quantity)


def fraction(top: RichText, bottom: RichText) -> RichText:
    top_text, bottom_text = (f"({side.text})" if " " in side.text else side.text for side in (top, bottom))
    return RichText(f"{top_text}/{bottom_text}", f"<mfrac>{top.html}{bottom.html}</mfrac>")


def share(part: float, whole: float) -> RichText:
    return fraction(rows(part), rows(whole))


def enclosed(inner: RichText) -> RichText:
    # A fraction's brackets are enlarged by hand: few machines have a font that can stretch them.
    size = ' mathsize="1.6em"' if "<mfrac>" in inner.html else ""
    opening, closing = (f'<mo stretchy="false"{size}>{bracket}</mo>' for bracket in "()")
    return RichText(f"({inner.text})", f"<mrow>{opening}{inner.html}{closing}</mrow>")


def power(base: RichText, exponent: RichText) -> RichText:
    raised = exponent.text if exponent.text.isalnum() else f"({exponent.text})"
    return RichText(f"{base.text}^{raised}", f"<msup>{base.html}{exponent.html}</msup>")


def squared(base: RichText) -> RichText:
    return RichText(f"({base.text})²", power(enclosed(base), TWO).html)


def root(inner: RichText) -> RichText:
    # Drawn by hand: without a mathematical font, <msqrt> covers only the top of a fraction.
    size = ' mathsize="2.3em"' if "<mfrac>" in inner.html else ""
    sign = f'<mo stretchy="false" lspace="0.1em" rspace="0"{size}>√</mo>'
    roofed = f'<mrow style="border-top:0.07em solid;padding-top:0.1em">{inner.html}</mrow>'
    return RichText(f"√({inner.text})", f"<mrow>{sign}{roofed}</mrow>")


def log2(argument: RichText) -> RichText:
    space = '<mspace width="0.15em"></mspace>'
    return RichText(
        f"log₂({argument.text})", f"{space}<msub><mi>log</mi><mn>2</mn></msub>{space}{argument.html}"
    )


def series(sign: RichText, terms: Sequence[RichText], first_sign: RichText | None = None) -> list[RichText]:
    """Put a sign before each term. A long series shows only its start and its end."""
    if len(terms) > _MAX_TERMS:
        terms = [*terms[: _MAX_TERMS - 3], DOTS, terms[-1]]
    signs = [sign if first_sign is None else first_sign, *[sign] * (len(terms) - 1)]
    return [group(before, term) for before, term in zip(signs, terms, strict=False)]


def equation(*pieces: RichText) -> RichText:
    """Make a displayed formula. Each piece is its own <math>, since browsers never wrap inside one."""
    html = "<wbr>".join(f'<math displaystyle="true">{piece.html}</math>' for piece in pieces)
    return RichText("  " + " ".join(joined(pieces).text.split()), f'<p class="formula">{html}</p>')


def left_side(symbol: str) -> RichText:
    """Write the start of an equation, "symbol ="."""
    return group(name(symbol), EQUALS)


def result(quantity: float) -> RichText:
    return group(EQUALS, number(format_number(quantity)))
