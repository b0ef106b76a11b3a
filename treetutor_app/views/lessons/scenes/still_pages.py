"""Stories for the pages that have no player. Each shows a view as it opens, with its default settings."""

from collections.abc import Callable
from urllib.parse import parse_qsl

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Attribute
from treetutor.explain.scores import leaf_count, row_count
from treetutor.player.panes import charts
from treetutor.player.story import Story
from treetutor.pruning.roles import Role
from treetutor.teaching.impurity.from_counts import MEASURES, SHARES, impurity_of_counts, two_class_curve
from treetutor.teaching.impurity.input_parsing import Counts
from treetutor.teaching.impurity.meanings import EVENTS, surprise
from treetutor.teaching.impurity.node_wording import impurity_caption
from treetutor.teaching.limits import diagonal, greedy, imbalance, instability, stopping
from treetutor.teaching.limits.boolean import multiplexer
from treetutor.teaching.limits.foil.relations import learn_both_ways
from treetutor.teaching.limits.foil.story import FoilStory
from treetutor.teaching.limits.scoring import n_wrong
from treetutor.text.markup import RichText, TableRow, table
from treetutor.text.messages import rich, tr
from treetutor.text.numbers import format_number, format_percent
from treetutor.tree.tree import Tree
from treetutor_app.state.catalogue import encoded_builtin
from treetutor_app.views.impurity.many_values import many_values_bias
from treetutor_app.views.lessons.scenes.slides import Slide, SlideStory, bar
from treetutor_app.views.limits import boolean, planes
from treetutor_app.views.limits.controls import SEED
from treetutor_app.views.limits.greedy import DEPTH
from treetutor_app.views.limits.instability import CHANGED

# The first is the page's own. The others are a pure group and an even one of as many rows.
_COUNTS = ((9, 5), (14, 0), (7, 7))


def curves_slide(counts: Counts) -> Slide:
    x = charts.axis_of(Attribute(tr("Share of the + class"), "number"), 0, 1)
    y = charts.axis_of(Attribute(tr("Impurity"), "number"), 0, 1.1)
    place = x.percent(counts[0] / sum(counts))
    shapes, labels = charts.line([(place, 0), (place, 100)], "guide"), ""
    for measure, title in MEASURES.items():
        curve, impurity = y.percent(two_class_curve(measure)), impurity_of_counts(measure, counts)
        shapes += charts.line(list(zip(x.percent(SHARES), curve, strict=True)), f"curve {measure}")
        labels += charts.dot(place, y.percent(impurity), "accent")
        # The error rate's curve meets Gini's at the top, so it is named from inside.
        labels += charts.label(str(title), 50, curve.max() / (2 if measure == "error" else 1), "above")
    return Slide(impurity_caption(counts), content=RichText("", charts.chart(x, y, shapes, labels, "plot")))


def _curves(key: str) -> Story:
    return SlideStory(key, [curves_slide(counts) for counts in _COUNTS])


def _surprise(key: str) -> Story:
    bits = [surprise(event.chance) for event in EVENTS]
    rows = [
        TableRow(
            [
                str(event.name),
                f"{event.ways:,} / {event.outcomes:,}",
                format_number(one, 1),
                bar(one / max(bits)),
            ]
        )
        for event, one in zip(EVENTS, bits, strict=True)
    ]
    content = table([tr("Event"), tr("Probability"), tr("Surprise (bits)"), ""], rows)
    return SlideStory(
        key, [Slide(tr("The less probable an event is, the greater its surprise."), content=content)]
    )


def _many_values(key: str) -> Story:
    bias = many_values_bias()
    return SlideStory(key, [Slide(bias.caption(), content=bias.picture())])


def _instability(key: str) -> Story:
    found = instability.measure_instability(
        encoded_builtin("moons"), "relabel", CHANGED.default, SEED.default
    )
    slides = [
        Slide(
            rich(
                "**Tree {number}** has {leaves}. It learned from a copy of these rows "
                "in which {n} have a wrong class.",
                number=number,
                leaves=leaf_count(tree.n_leaves),
                n=found.n_changed,
            ),
            tree,
            found.training,
        )
        for number, tree in enumerate(found.trees, 1)
    ]
    return SlideStory(key, slides)


def _diagonal(key: str) -> Story:
    sizes = (planes.LEAVES.default, diagonal.MOST_LEAVES)
    results = [diagonal.staircase(planes.ANGLE.default, size, SEED.default) for size in sizes]
    return SlideStory(key, [Slide(one.conclusion, one.tree, one.training) for one in results])


def _stopping(key: str) -> Story:
    found = stopping.stop_or_prune("xor", boolean.MIN_GAIN.default, boolean.FLIPPED.default, SEED.default)
    titles = {
        tr("Stopped at a minimum gain of {gain}", gain=format_number(found.min_gain, 2)): found.stopped,
        tr("Grown fully and then pruned"): found.pruned,
    }
    slides = [
        Slide(
            rich(
                "**{title}**: the tree is correct on {n} of the {total} rows of the truth table.",
                title=title,
                n=found.n_right(tree),
                total=found.truth.n_rows,
            ),
            tree,
            content=_truth_table(found.truth, tree),
        )
        for title, tree in titles.items()
    ]
    return SlideStory(key, slides)


def _truth_table(truth: EncodedTable, tree: Tree) -> RichText:
    schema, predictions = truth.schema, tree.predict(truth.values)
    rows = [
        TableRow(
            [*(f"{one:g}" for one in inputs), schema.classes[int(output)], schema.classes[int(predicted)]],
            'class="best"' * bool(output == predicted),
        )
        for inputs, output, predicted in zip(truth.values.T, truth.targets, predictions, strict=True)
    ]
    return table([*schema.names, schema.target, tr("Prediction")], rows)


def _greedy(key: str) -> Story:
    rows = multiplexer(1)
    found = greedy.greedy_vs_optimal(rows, DEPTH.default)
    slides = [
        Slide(
            rich(
                "**{title}**: the tree misclassifies {n} of the {rows}.",
                title=title,
                n=n_wrong(tree, rows),
                rows=row_count(rows.n_rows, Role.TRAINING),
            ),
            tree,
            rows,
        )
        for title, tree in {tr("Greedy search"): found.greedy, tr("Exact search"): found.best}.items()
    ]
    return SlideStory(key, slides)


def _imbalance(key: str) -> Story:
    found = imbalance.imbalance(planes.RARE.default, planes.WEIGHT.default, SEED.default)
    slides = [
        Slide(
            rich(
                "A rare row has a weight of {weight}. "
                "On the {rows}, accuracy is **{accuracy}** and recall is **{recall}**.",
                weight=weight,
                rows=row_count(found.test.n_rows, Role.TEST),
                accuracy=format_percent(scores.accuracy),
                recall=format_percent(scores.recall),
            ),
            scores.tree,
            found.training,
        )
        for weight, scores in ((1, found.plain), (found.weight, found.weighted))
    ]
    return SlideStory(key, slides)


def _relations(key: str) -> Story:
    return FoilStory(key, learn_both_ways("grandparent"))


# By a page's name and its link's choices, in order.
STILL_PAGES: dict[tuple[object, ...], Callable[[str], Story]] = {
    (page, *sorted(parse_qsl(query))): make
    for page, query, make in (
        ("impurity", "", _curves),
        ("impurity", "impurity_tab=curves", _curves),
        ("impurity", "impurity_tab=surprise", _surprise),
        ("impurity", "impurity_tab=trap", _many_values),
        ("limits", "limits_tab=instability", _instability),
        ("limits", "limits_tab=diagonal", _diagonal),
        ("limits", "limits_tab=boolean&limits_boolean=stopping", _stopping),
        ("limits", "limits_tab=greedy", _greedy),
        ("limits", "limits_tab=imbalance", _imbalance),
        ("limits", "limits_tab=relations", _relations),
    )
}
