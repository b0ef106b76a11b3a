"""A node's card: its title, counts, impurity and classes, in each of the details that it can be drawn in.

A card's origin is the middle of its top edge, and the label of the branch into it stands above that.
"""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from treetutor.drawing import insets
from treetutor.drawing.palette import NUMBER_COLOUR, class_styles
from treetutor.drawing.shapes import FAINT_INK, FONTS, INK, LINE, text_width_px, width_in_ems, wrap
from treetutor.explain.counts import class_counts, format_size, format_target
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.short_names import short_answer, short_column
from treetutor.growing.replay import Replay
from treetutor.text.markup import RichText, as_rich_text, escape
from treetutor.text.messages import Message, rich, tr
from treetutor.text.numbers import format_number
from treetutor.text.shortening import shorten
from treetutor.tree.conditions import Condition
from treetutor.tree.newton import NewtonTree
from treetutor.tree.tree import Tree
from treetutor.tree.valued import ValueTree

TITLE_SIZE, TEXT_SIZE, LINE_HEIGHT = 14, 12, 15
# The browser stretches a class bar of this width to its card.
BAR_WIDTH = 100
CHART_WIDTH = 130
_TITLE_BASELINE, _LABEL_BASELINE, _PADDING = 17, -9, 7
_WIDEST_LINE, _WIDEST_DOTS = 180, 126
# About two lines of a title and three of a label, or one short line of each.
_TITLE_EMS, _LABEL_EMS, _NAME_EMS, _SHORT_LABEL_EMS = 21, 38, 9, 11
_IMPURITIES = {
    "entropy": Message("entropy {value}"),
    "gini": Message("Gini {value}"),
    "error": Message("error rate {value}"),
    "variance": Message("variance {value}"),
}


class Detail(IntEnum):
    """How much a card shows. The browser has one more, 0, for a mark without words."""

    NAME = 1
    COUNTS = 2
    FULL = 3


_ALL, _WITH_COUNTS = tuple(Detail), (Detail.COUNTS, Detail.FULL)


class Line(NamedTuple):
    """A line of a card. `kind` is its CSS class: for a title, the face "open", "test" or "leaf"."""

    words: RichText
    kind: str
    y: int
    details: Sequence[Detail] = _ALL

    @property
    def is_title(self) -> bool:
        return not self.kind.startswith(("label", "faint"))

    @property
    def width(self) -> float:
        return text_width_px(self.words.text, 1.06 * TITLE_SIZE if self.is_title else TEXT_SIZE)

    def svg(self, attributes: str = "") -> str:
        if self.is_title:
            attributes += f' font-size="{TITLE_SIZE}" font-weight="700"'
        elif self.kind != "label":
            attributes += f' fill="{FAINT_INK}"'
        return f'<text class="{self.kind}" y="{self.y}"{attributes}>{self.words.html}</text>'


class Card(NamedTuple):
    """All that a node can show. `tooltip` has its shortened names whole; `colour` is its prediction's."""

    lines: list[Line]
    strip: str
    chart: str = ""
    colour: str = ""
    tooltip: str = ""
    has_chart_as_leaf: bool = False
    dots_width: float = 0

    def lines_at(self, detail: Detail) -> list[Line]:
        return [line for line in self.lines if detail in line.details]

    def height(self, detail: Detail) -> int:
        chart = insets.CHART_HEIGHT if self.chart and detail == Detail.FULL else 0
        return self._above_chart(detail) + chart

    def _above_chart(self, detail: Detail) -> int:
        strip = insets.STRIP_HEIGHT if self.strip and detail != Detail.NAME else 0
        return max(line.y for line in self.lines_at(detail)) + strip + _PADDING

    def insets_svg(self) -> tuple[str, str]:
        """Return the class strip and the chart, each in its place, or empty if the card has none."""
        y = self._above_chart(Detail.FULL)
        # A histogram of the attribute would reveal the best split before its step.
        kind = "chart" if self.has_chart_as_leaf else "chart test"
        chart = f'<g data-width="{CHART_WIDTH}" data-height="{insets.CHART_HEIGHT}">{self.chart}</g>'
        return (
            self.strip
            and f'<g class="strip" transform="translate(0 {y - insets.STRIP_HEIGHT - 2})">{self.strip}</g>',
            self.chart and f'<g class="{kind}" data-in="3" transform="translate(0 {y})">{chart}</g>',
        )

    def for_browser(self, attributes: str) -> str:
        """Draw the card with every detail. The browser shows one, and gives the boxes their sizes."""
        heights = " ".join(str(self._above_chart(detail)) for detail in Detail)
        lines = (
            line.svg("" if line.details == _ALL else f' data-in="{"".join(map(str, line.details))}"')
            for line in self.lines
        )
        colour = f' color="{self.colour}"' if self.colour else ""
        return (
            f'<g {attributes} data-heights="{heights}"{colour}>{self.title_svg()}<rect class="pill" rx="9"/>'
            f'<rect class="card"/>{"".join((*lines, *self.insets_svg()))}</g>'
        )

    def title_svg(self) -> str:
        return f"<title>{escape(self.tooltip)}</title>" if self.tooltip else ""


class TrialMarkup(NamedTuple):
    """Raw markup to draw in place of a trial branch's values, for the browser to fill in.

    `facts` are the counts and the impurity; for regression, the size, the mean and the variance.
    `strip` is drawn from x = -0.5 to 0.5, and is stretched to the card. `thickness` is the edge's.
    """

    label: str
    facts: Sequence[str]
    strip: str
    thickness: str = "2"


class Trial(NamedTuple):
    """A branch that a candidate split would make."""

    label: str
    weight: float
    tally: Sequence[float]
    impurity: float
    mean: float | None = None
    markup: TrialMarkup | None = None


class Cards:
    """Makes the cards of a tree's nodes.

    With `faces`, a card has every title that the player can give it: undecided, a split, a leaf.
    With `replay`, cards have histograms of the rows that it gives them.
    """

    def __init__(self, tree: Tree, *, faces: bool = False, replay: Replay | None = None) -> None:
        self._tree, self._faces, self._replay = tree, faces, replay
        self._styles = class_styles(tree.schema)
        self._colours = {style.code: style.colour for style in self._styles}

    def of_nodes(self, nodes: Collection[int]) -> dict[int, Card]:
        """Return the cards of a connected part of the tree, in the order in which its nodes were grown."""
        tree, top = self._tree, min(nodes)
        conditions: dict[int, Condition] = {}
        for parent in {tree.parent(node) for node in nodes if node != top}:
            conditions.update(zip(tree.children(parent), tree.conditions(parent), strict=True))
        turns = tree.nodes["turn"]
        return {node: self._card(node, conditions.get(node)) for node in sorted(nodes, key=turns.__getitem__)}

    def _card(self, node: int, condition: Condition | None) -> Card:
        tree, schema = self._tree, self._tree.schema
        titles = {"open": ("?", "?", "?")} if self._faces else {}
        if not tree.is_leaf(node):
            name = tree.attribute(node).name
            full, short = (short_column(schema, name, ems, width_in_ems) for ems in (_TITLE_EMS, _NAME_EMS))
            titles["test"] = (name, full, short)
        if self._faces or tree.is_leaf(node):
            titles["leaf"] = self._prediction(node)
        lines = [line for face, (_, full, short) in titles.items() for line in _title(face, full, short)]
        lines += self._facts(node, max(line.y for line in lines))
        name, full, _ = titles.get("test") or titles["leaf"]
        whole, drawn = [name], [full]
        if condition:
            full, short = (short_answer(condition, n, width_in_ems) for n in (_LABEL_EMS, _SHORT_LABEL_EMS))
            if tree.takes_missing(node) and not condition.isolates_missing:
                full = tr("{condition} or missing", condition=full)
            lines = _label(full, short) + lines
            whole, drawn = [condition.answer, *whole], [full, *drawn]
        tally, chart = tree.arrays.tallies[node].tolist(), ""
        if self._replay is not None and insets.has_chart(tree, node):
            chart = insets.split_histogram(self._replay, node, self._styles, CHART_WIDTH)
        return Card(
            lines,
            self._strip(tally),
            chart,
            self._colours[int(tree.node_predictions[node])] if self._colours else NUMBER_COLOUR,
            "\n".join(whole) if whole != drawn else "",
            has_chart_as_leaf=schema.is_regression,
            dots_width=insets.width_of_dots(tally, _WIDEST_DOTS) if self._styles else 0,
        )

    def _prediction(self, node: int) -> tuple[str, str, str]:
        """Return what a node predicts: whole, for a title and for a name."""
        prediction = self._tree.prediction(node)
        if not isinstance(prediction, str):
            number = format_target(self._tree, prediction)
            return number, number, number
        classes = self._tree.schema.classes
        full, short = (shorten(prediction, classes, ems, width_in_ems) for ems in (_TITLE_EMS, _NAME_EMS))
        return prediction, full, short

    def _facts(self, node: int, title_y: int) -> list[Line]:
        tree, y = self._tree, title_y + LINE_HEIGHT
        if isinstance(tree, ValueTree):
            return [Line(as_rich_text(format_size(tree, tree.weight(node))), "faint", y, _WITH_COUNTS)]
        if tree.weight(node) == 0:
            return [Line(rich("no rows"), "faint", y, _WITH_COUNTS)]
        if isinstance(tree, NewtonTree):
            sums = (
                f"G = {format_short(tree.gradient_sums[node], 3)} · H = {format_short(tree.weight(node), 3)}"
            )
            gain = rich("gain {value}", value=format_short(tree.gains[node], 3))
            # The gain belongs to the face that shows the split.
            if_split = [] if tree.is_leaf(node) else [Line(gain, "faint test", y + LINE_HEIGHT, _WITH_COUNTS)]
            return [Line(as_rich_text(sums), "faint", y, _WITH_COUNTS), *if_split]
        counts = self._counts(tree.weight(node), tree.arrays.tallies[node])
        impurity = _IMPURITIES[tree.criterion].tr(value=format_number(tree.impurity(node)))
        if tree.schema.is_regression:
            mean = tr("mean {value}", value=format_target(tree, float(tree.outputs[node, 0])))
            # A leaf's title is its mean.
            first = counts if tree.is_leaf(node) and not self._faces else f"{counts} · {mean}"
            second = Line(as_rich_text(impurity), "faint", y + LINE_HEIGHT, (Detail.FULL,))
            return [*_either(first, counts, y), second]
        return _either(f"{counts} · {impurity}" if tree.impurity(node) > 0 else counts, counts, y)

    def _counts(self, weight: float, tally: Iterable[float]) -> str:
        """Write the rows of each class or, where that is too long, their total."""
        counts = class_counts(self._tree.schema, tally) if self._styles else ""
        fits = counts and text_width_px(counts, TEXT_SIZE) <= _WIDEST_LINE
        return counts if fits else format_size(self._tree, weight)

    def _strip(self, tally: Sequence[float]) -> str:
        if not self._styles or not sum(tally):
            return ""
        if width := insets.width_of_dots(tally, _WIDEST_DOTS):
            return f'<g data-width="{width:.0f}">{insets.class_dots(tally, self._styles, width)}</g>'
        return f'<g class="shares">{insets.class_bar(tally, self._styles, BAR_WIDTH)}</g>'

    def of_trial(self, trial: Trial) -> Card:
        """Return the card of a branch that is only being tried. Its title is its counts."""
        tree, markup = self._tree, trial.markup
        values = [self._counts(trial.weight, trial.tally), format_number(trial.impurity)]
        phrases = [_IMPURITIES[tree.criterion]]
        if trial.mean is not None:
            values.insert(1, format_target(tree, trial.mean))
            phrases.insert(0, Message("mean {value}"))
        title, *facts = map(RichText, values, markup.facts if markup else map(escape, values))
        if markup:
            lines = [Line(RichText(trial.label, markup.label), "label", _LABEL_BASELINE)]
            strip = (
                markup.strip
                and f'<g class="shares"><g transform="scale({BAR_WIDTH} 1)">{markup.strip}</g></g>'
            )
        else:
            full, short = (shorten(trial.label, (), n, width_in_ems) for n in (_LABEL_EMS, _SHORT_LABEL_EMS))
            lines, strip = _label(full, short), self._strip(trial.tally)
        lines.append(Line(title, "counts", _TITLE_BASELINE))
        for place, (phrase, value) in enumerate(zip(phrases, facts, strict=True), 1):
            words = phrase.rich(value=value) if trial.weight else rich("no rows")
            lines.append(Line(words, "faint", _TITLE_BASELINE + place * LINE_HEIGHT, _WITH_COUNTS))
        return Card(lines, strip)


def _title(face: str, full: str, short: str) -> list[Line]:
    if full == short:
        return [Line(as_rich_text(full), face, _TITLE_BASELINE)]
    lines = [
        Line(as_rich_text(line), face, _TITLE_BASELINE + LINE_HEIGHT * place, _WITH_COUNTS)
        for place, line in enumerate(wrap(full, TITLE_SIZE, _WIDEST_LINE))
    ]
    return [*lines, Line(as_rich_text(short), face, _TITLE_BASELINE, (Detail.NAME,))]


def _label(full: str, short: str) -> list[Line]:
    if full == short:
        return [Line(as_rich_text(full), "label", _LABEL_BASELINE)]
    wrapped = wrap(full, TEXT_SIZE, _WIDEST_LINE)
    lines = [
        Line(as_rich_text(line), "label", _LABEL_BASELINE + LINE_HEIGHT * place, _WITH_COUNTS)
        for place, line in enumerate(wrapped, 1 - len(wrapped))
    ]
    return [*lines, Line(as_rich_text(short), "label", _LABEL_BASELINE, (Detail.NAME,))]


def _either(full: str, short: str, y: int) -> list[Line]:
    """Return a line of facts in full, and its short form for a card with counts alone."""
    if full == short:
        return [Line(as_rich_text(full), "faint", y, _WITH_COUNTS)]
    return [
        Line(as_rich_text(full), "faint", y, (Detail.FULL,)),
        Line(as_rich_text(short), "faint", y, (Detail.COUNTS,)),
    ]


def edge_thickness(tree: Tree, weight: float) -> float:
    return 1.2 + 9 * weight / tree.weight(0)


def edge_width(tree: Tree, weight: float, markup: TrialMarkup | None = None) -> str:
    """Return the attributes that make an edge as wide as its share of the rows, or dashed if it has none."""
    dashes = "" if weight else ' stroke-dasharray="4 4"'
    thickness = markup.thickness if markup else f"{edge_thickness(tree, weight):.2f}"
    return f'stroke-width="{thickness}"{dashes}'


def edges_and_nodes(edges: Iterable[str], nodes: Iterable[str], attributes: str = "") -> str:
    return (
        f'<g class="edges" fill="none" stroke="{LINE}">{"".join(edges)}</g>'
        f'<g class="nodes" fill="{INK}" text-anchor="middle" font-family="{FONTS}" font-size="{TEXT_SIZE}"'
        f' xml:space="preserve"{attributes}>{"".join(nodes)}</g>'
    )


def tree_cards(
    tree: Tree, nodes: Collection[int], *, faces: bool = False, replay: Replay | None = None
) -> str:
    """Draw a connected part of a tree for the browser, which arranges it to fit."""
    cards = Cards(tree, faces=faces, replay=replay).of_nodes(nodes)

    def attributes(node: int) -> str:
        has_more = any(child not in cards for child in tree.children(node))
        return f'data-node="{node}"' + ' data-more=""' * has_more

    return edges_and_nodes(
        (f'<path data-edge="{node}" {edge_width(tree, tree.weight(node))}/>' for node in cards if node),
        (card.for_browser(attributes(node)) for node, card in cards.items()),
        f' data-fold="{escape(tr("Show or hide the branches of this node"))}"',
    )


def trial_cards(tree: Tree, question: str, trials: Sequence[Trial]) -> str:
    """Draw a candidate split's branches, for the browser to hang under the present node."""
    cards = Cards(tree)
    parts = (
        f'<path data-edge="" {edge_width(tree, trial.weight, trial.markup)}/>'
        + cards.of_trial(trial).for_browser(f'data-trial="{place}"')
        for place, trial in enumerate(trials)
    )
    title = shorten(question, (), _WIDEST_LINE / TITLE_SIZE, width_in_ems)
    return f'<g data-question="{escape(title)}">{"".join(parts)}</g>'
