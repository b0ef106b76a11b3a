"""The sentences and formulas for one node's counts or numbers."""

import math
from string import ascii_uppercase

from treetutor.explain.growing import formulas
from treetutor.explain.working import Working
from treetutor.teaching.impurity.from_counts import MEASURES, ClassMeasure, impurity_of_counts, split_working
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.teaching.impurity.meanings import Event, deviance, huffman_code, mean_code_length, surprise
from treetutor.text import maths
from treetutor.text.markup import NOTHING, RichText, TableRow, heading, lines, note, say, strong, table
from treetutor.text.maths import NEGATIVE, PLUS, TIMES, equation, group
from treetutor.text.numbers import counted, format_count, format_number, format_percent

_RULES: dict[ClassMeasure, str] = {
    "entropy": "Entropy: −Σ p log₂ p",
    "gini": "Gini impurity: 1 − Σ p²",
    "error": "Misclassification error: 1 − max p",
}
_RUNS = (2, 3)


def criterion_formula(counts: Counts, measure: ClassMeasure) -> RichText:
    working = split_working([counts], measure)
    return lines(heading(_RULES[measure]), formulas.impurity_formula(working.tree, working.totals))


def impurity_caption(counts: Counts) -> RichText:
    figures = [strong(format_number(impurity_of_counts(measure, counts))) for measure in MEASURES]
    if sum(count > 0 for count in counts) == 1:
        state = "The node is pure, so every measure is 0"
    elif len(set(counts)) == 1:
        state = "The classes are even, so every measure is at its highest"
    else:
        state = f"The largest class has {format_count(max(counts))} of the {format_count(sum(counts))} rows"
    return say("{}: entropy {}, Gini {}, error {}.", state, *figures)


def variance_caption(working: Working) -> RichText:
    totals = working.totals
    return say(
        "Each square reaches from a number to the mean, {}. Their average area is the variance, {}.",
        format_number(totals.mean, variance=totals.impurity),
        strong(format_number(totals.impurity)),
    )


def surprise_caption(event: Event) -> RichText:
    return say(
        "A chance of {} in {} is {} of surprise. Each halving of the chance adds one bit.",
        format_count(event.ways),
        format_count(event.outcomes),
        strong(f"{format_number(surprise(event.chance))} bits"),
    )


def surprise_formulas(event: Event) -> RichText:
    """The event's surprise, and the average over it and its opposite, which is the entropy."""
    ways = [way for way in (event.ways, event.outcomes - event.ways) if way]
    terms = [
        group(maths.share(way, event.outcomes), TIMES, maths.value(surprise(way / event.outcomes)))
        for way in ways
    ]
    return lines(
        heading("Surprise: −log₂ p"),
        equation(
            group(NEGATIVE, maths.log2(maths.share(event.ways, event.outcomes))),
            maths.result(surprise(event.chance)),
        ),
        heading("Entropy is the average surprise"),
        equation(
            maths.left_side("H"),
            *maths.series(PLUS, terms, NOTHING),
            maths.result(impurity_of_counts("entropy", ways)),
        ),
        note("One term is for the event and one for its opposite. A rare one surprises a lot, but seldom."),
    )


def code_caption(counts: Counts) -> RichText:
    return say(
        "Huffman's code names a row's class in {} on average. No code can beat the entropy, {}.",
        strong(f"{format_number(mean_code_length(counts))} bits"),
        strong(format_number(impurity_of_counts("entropy", counts))),
    )


def code_working(counts: Counts) -> RichText:
    words, total = huffman_code(counts), sum(counts)
    rows = []
    for index, word in words.items():
        share, bits = (
            f"{format_count(counts[index])}/{format_count(total)}",
            format_number(surprise(counts[index] / total)),
        )
        rows.append(TableRow([ascii_uppercase[index], share, bits, str(len(word)), word or "none needed"]))
    terms = [group(maths.share(counts[i], total), TIMES, maths.rows(len(word))) for i, word in words.items()]
    runs = " and ".join(f"{format_number(mean_code_length(counts, run))} for {run} rows" for run in _RUNS)
    return lines(
        table(["Class", "Share", "Surprise", "Bits", "Word"], rows),
        equation(
            maths.left_side("Length"),
            *maths.series(PLUS, terms, NOTHING),
            maths.result(mean_code_length(counts)),
        ),
        criterion_formula(counts, "entropy"),
        note("A word has whole bits. With one word for a run of rows, the bits a row are {}.", runs),
    )


def deviance_caption(counts: Counts, claim: float) -> RichText:
    own = tuple(count / sum(counts) for count in counts)
    return say(
        "A leaf that gives + a chance of {} has deviance {}. The least, {}, comes at its own share, {}.",
        format_number(claim, 2),
        strong(format_number(deviance(counts, (claim, 1 - claim)))),
        strong(format_number(deviance(counts, own))),
        format_number(own[0]),
    )


def deviance_formulas(counts: Counts, claim: float) -> RichText:
    total = sum(counts)
    own = tuple(count / total for count in counts)

    def filled(chances: Counts, shown: list[RichText]) -> RichText:
        terms = [
            group(maths.rows(2), TIMES, maths.rows(count), _ln(chance))
            for count, chance in zip(counts, shown, strict=True)
            if count
        ]
        return equation(
            maths.left_side("D"),
            *maths.series(maths.LESS, terms, NEGATIVE),
            maths.result(deviance(counts, chances)),
        )

    entropy = impurity_of_counts("entropy", counts)
    return lines(
        heading("Deviance: −2 Σ n ln q"),
        filled((claim, 1 - claim), [maths.number(format_number(chance, 2)) for chance in (claim, 1 - claim)]),
        heading("At the leaf's own shares"),
        filled(own, [maths.share(count, total) for count in counts]),
        heading("That is 2 ln 2 × rows × entropy"),
        equation(
            maths.left_side("D"),
            group(maths.value(2 * math.log(2)), TIMES, maths.rows(total), TIMES, maths.value(entropy)),
            maths.result(2 * math.log(2) * total * entropy),
        ),
        note("So the split that lowers deviance most is the one with the most information gain."),
    )


def mislabelling_caption(counts: Counts, n_wrong: float, n_draws: int) -> RichText:
    return say(
        "Label a random row as another random row, and Gini says you are wrong {} of the time. In {}: {}.",
        strong(format_percent(impurity_of_counts("gini", counts))),
        counted(n_draws, "draw"),
        strong(format_percent(n_wrong / n_draws)),
    )


def mislabelling_formulas(counts: Counts, n_wrong: float, n_draws: int) -> RichText:
    return lines(
        criterion_formula(counts, "gini"),
        note("Both rows are of one class with chance p², its square. Gini is the grey area that is left."),
        share_formula("Wrong in the draws", n_wrong, n_draws),
    )


def share_formula(name: str, part: float, whole: float) -> RichText:
    return equation(maths.left_side(name), maths.share(part, whole), maths.result(part / whole))


def _ln(argument: RichText) -> RichText:
    space = '<mspace width="0.2em"></mspace>'
    return RichText(f" ln({argument.text})", f"{space}<mi>ln</mi>{space}{argument.html}")
