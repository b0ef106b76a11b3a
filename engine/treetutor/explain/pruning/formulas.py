"""Pruning's formulas with their numbers put in. They need only counts, so typed ones serve as well."""

from collections.abc import Sequence

from treetutor.explain.scores import row_count
from treetutor.pruning.cost_complexity.weakest_links import link_strength
from treetutor.pruning.pessimistic.confidence_limits import (
    C50_NO_ERRORS,
    C50_ONE_ERROR,
    C50_SHARE_WHEN_MOSTLY_WRONG,
    Limit,
    Pessimism,
    upper_limit,
)
from treetutor.pruning.working import ErrorEstimate
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, lines, note
from treetutor.text.maths import (
    CLOSE,
    EQUALS,
    LESS,
    ONE,
    OPEN,
    PLUS,
    TIMES,
    TWO,
    bracketed,
    equation,
    fraction,
    group,
)
from treetutor.text.messages import tr
from treetutor.text.numbers import format_count, format_number

_FOUR = maths.number("4")
_U = maths.name("U")


def _full_size(part: RichText) -> RichText:
    """Keep a nested fraction at full size. Browsers shrink it too far for a projector."""
    return RichText(part.text, f'<mstyle displaystyle="true">{part.html}</mstyle>')


def _z(pessimism: Pessimism) -> str:
    return f"{pessimism.z:.4g}"


def limit_working(n: float, errors: float, pessimism: Pessimism) -> RichText:
    """Calculate U, the upper confidence limit of the error rate, for `n` rows with these errors."""
    answer = maths.result(upper_limit(n, errors, pessimism))
    if n <= 0:
        return note(tr("A leaf without rows is expected to make no errors."))
    if pessimism.limit == Limit.NORMAL:
        return _normal(maths.rows(errors), n, errors / n, pessimism, answer)
    is_c50 = pessimism.limit == Limit.C50
    if errors <= 0 or (is_c50 and errors < C50_NO_ERRORS):
        confidence = maths.number(f"{pessimism.confidence:g}")
        root = maths.power(confidence, group(ONE, maths.number("/"), maths.rows(n)))
        return lines(
            equation(maths.left_side("U"), group(ONE, LESS, root), answer),
            note(
                tr(
                    "If the error rate were U, the probability of no errors in {rows} would be "
                    "{probability}.",
                    rows=row_count(n),
                    probability=confidence.text,
                )
            ),
        )
    if pessimism.limit == Limit.BINOMIAL:
        return _binomial(n, errors, pessimism.confidence, answer)
    if (n > 1 and errors < C50_ONE_ERROR) if is_c50 else errors < 1:
        none, one = (maths.value(upper_limit(n, whole, pessimism)) for whole in (0.0, 1.0))
        between = group(none, PLUS, maths.rows(errors), TIMES, OPEN, one, LESS, none, CLOSE)
        return lines(
            equation(maths.left_side("U"), between, answer),
            note(tr("With less than one error, U lies between the limits for no errors and for one error.")),
        )
    if errors + 0.5 >= n and is_c50:
        share, wrong, size = maths.number(f"{C50_SHARE_WHEN_MOSTLY_WRONG}"), maths.rows(errors), maths.rows(n)
        top = group(wrong, PLUS, share, TIMES, OPEN, size, LESS, wrong, CLOSE)
        why = note(tr("In such a small leaf, C5.0 also counts this share of the correct rows as errors."))
        return lines(equation(maths.left_side("U"), fraction(top, size), answer), why)
    if errors + 0.5 >= n:
        return lines(
            equation(_U, answer), note(tr("After 0.5 is added to the errors, every row counts as an error."))
        )
    corrected = group(maths.rows(errors), PLUS, maths.number("0.5"))
    return _normal(corrected, n, (errors + 0.5) / n, pessimism, answer)


def normal_formula() -> RichText:
    """Write the normal approximation to U in symbols, from the error rate f of N rows."""
    f, z, size = maths.name("f"), maths.name("z"), maths.name("N")
    z_squared = maths.power(z, TWO)
    under_root = group(
        fraction(group(f, OPEN, ONE, LESS, f, CLOSE), size),
        PLUS,
        fraction(z_squared, group(_FOUR, maths.power(size, TWO))),
    )
    top = group(f, PLUS, fraction(z_squared, group(TWO, size)), PLUS, z, maths.root(under_root))
    bottom = group(ONE, PLUS, fraction(z_squared, size))
    return fraction(_full_size(top), _full_size(bottom))


def _normal(errors: RichText, n: float, rate: float, pessimism: Pessimism, answer: RichText) -> RichText:
    given = RichText(
        f",  N = {format_count(n)},  z = {_z(pessimism)}",
        f"<mtext>,&ensp;N = {format_count(n)},&ensp;z = {_z(pessimism)}</mtext>",
    )
    return lines(
        equation(maths.left_side("f"), fraction(errors, maths.rows(n)), maths.result(rate), given),
        equation(maths.left_side("U"), normal_formula(), answer),
    )


def _binomial(n: float, errors: float, confidence: float, answer: RichText) -> RichText:
    if errors >= n:
        return lines(equation(_U, answer), note(tr("Every row is already misclassified.")))
    k, size, most = maths.name("k"), maths.rows(n), maths.rows(errors)
    total = RichText(
        f"Σ(k = 0…{most.text}) ",
        f"<munderover><mo>∑</mo>{group(k, EQUALS, maths.number('0')).html}{most.html}</munderover>",
    )
    ways = group(maths.text("C"), OPEN, size, maths.number(","), k, CLOSE)
    term = group(ways, maths.power(_U, k), maths.power(bracketed(ONE, LESS, _U), group(size, LESS, k)))
    is_whole = "." not in format_count(n) + format_count(errors)
    return lines(
        equation(group(total, term), group(EQUALS, maths.number(f"{confidence:g}"))),
        equation(_U, answer),
        NOTHING
        if is_whole
        else note(tr("With fractions of rows, this sum is calculated from the beta distribution.")),
    )


def estimated_total(label: str, leaves: Sequence[ErrorEstimate], total: float) -> RichText:
    """Write the estimated errors as a sum of N × U over the leaves."""
    terms = [
        group(maths.rows(leaf.n), TIMES, maths.value(leaf.limit), *_cost_factor(leaf)) for leaf in leaves
    ]
    return equation(maths.left_side(label), *maths.series(PLUS, terms, NOTHING), maths.result(total))


def _cost_factor(leaf: ErrorEstimate) -> list[RichText]:
    return [] if leaf.worth == 1 else [TIMES, maths.value(leaf.worth)]


def link_working(as_leaf: float, as_subtree: float, n_leaves: int, n_rows: float) -> RichText:
    """Calculate cost-complexity's g(t). The risks given are in rows: errors, or impurity times rows."""
    subtree = RichText("Tₜ", "<msub><mi>T</mi><mi>t</mi></msub>")
    of_leaf, of_subtree = (group(maths.name("R"), OPEN, one, CLOSE) for one in (maths.name("t"), subtree))
    leaf_risk, subtree_risk, rows = as_leaf / n_rows, as_subtree / n_rows, maths.rows(n_rows)
    # The rounded risks, when they are close, would not give the printed result.
    added = group(maths.share(as_leaf, n_rows), LESS, maths.share(as_subtree, n_rows))
    in_numbers = fraction(_full_size(added), group(maths.rows(n_leaves), LESS, ONE))
    return lines(
        equation(
            group(of_leaf, EQUALS, fraction(maths.rows(as_leaf), rows), maths.result(leaf_risk)),
            RichText(",  ", "<mtext>,&ensp;</mtext>"),
            group(of_subtree, EQUALS, fraction(maths.rows(as_subtree), rows), maths.result(subtree_risk)),
        ),
        equation(
            group(maths.name("g"), OPEN, maths.name("t"), CLOSE, EQUALS),
            fraction(group(of_leaf, LESS, of_subtree), group(maths.name(tr("leaves")), LESS, ONE)),
            group(EQUALS, in_numbers),
            group(EQUALS, maths.number(format_number(link_strength(leaf_risk, subtree_risk, n_leaves)))),
        ),
    )


def limit_source(pessimism: Pessimism) -> str:
    """Say which formula gives the upper limit U."""
    if pessimism.limit == Limit.NORMAL:
        return tr("U comes from the normal approximation, with z = {z}.", z=_z(pessimism))
    factor = f"{pessimism.confidence:g}"
    if pessimism.limit == Limit.BINOMIAL:
        return tr(
            "U comes from the exact binomial distribution, with confidence factor {factor}.", factor=factor
        )
    program = "J48" if pessimism.limit == Limit.J48 else "C5.0"
    return tr(
        "U comes from {program}'s formula, with confidence factor {factor}.", program=program, factor=factor
    )
