"""The picture on a lesson's card. It has no words, so it can be any size, in any language and theme."""

import numpy as np

from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Floats
from treetutor.drawing.layout import node_centres, nodes_by_level
from treetutor.drawing.palette import COLOURS, NEUTRAL, class_styles
from treetutor.drawing.plane import PlotArea, RegionPlot, rows_to_draw
from treetutor.drawing.shapes import box
from treetutor.explain.regions import Regions, attributes_by_importance, find_regions
from treetutor.explain.working import Working, node_totals
from treetutor.pruning.curves import size_curve
from treetutor.pruning.size_choice import Progress
from treetutor.teaching.impurity.from_counts import MEASURES, SHARES, two_class_curve
from treetutor.tree.tree import Tree
from treetutor_app.state import link, sources
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.ensembles import load_ensemble
from treetutor_app.state.study import Study, load_data, load_study
from treetutor_app.views.ensembles.tabs import chosen_regions
from treetutor_app.views.lessons.course.lesson import LessonPicture, Shows

_WIDTH, _HEIGHT = 300, 130
_WHOLE, _INNER = PlotArea(0, 0, _WIDTH, _HEIGHT), PlotArea(30, 16, _WIDTH - 60, _HEIGHT - 32)
_MAX_LEVELS, _MAX_BARS = 4, 5
_GREEN = COLOURS[2]


def thumbnail(picture: LessonPicture, progress: Progress | None = None) -> str:
    """Draw a lesson's picture as SVG. Raises ValueError if its choices cannot be carried out."""
    with link.with_choices(picture.address.choices):
        data = load_data(sources.current())
        if page := ENSEMBLE_PAGES.get(picture.address.page):
            study = load_ensemble(page, data, progress)
            if picture.shows == "errors":
                errors = [one for one in (study.test_errors, study.training_errors) if one is not None]
                body = _curves(np.arange(study.ensemble.n_rounds, dtype=float), errors)
            else:
                body = _regions(chosen_regions(study).after(study.ensemble.n_rounds), study.ensemble.training)
        else:
            body = _of_one_tree(load_study(data, progress), picture.shows)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}">{body}</svg>'


def _of_one_tree(study: Study, shows: Shows) -> str:
    learned, root = study.learned, Working(study.grown, 0)
    if shows == "regions":
        axes = tuple(sorted(attributes_by_importance(learned.tree)[:2]))
        return _regions(find_regions(learned.tree, learned.table, axes), learned.table)
    if shows == "impurity":
        return _curves(SHARES, [two_class_curve(measure) for measure in MEASURES])
    if shows == "errors":
        curve = size_curve(learned)
        return _curves(curve.leaves.astype(float), list(curve.errors.values())[:2][::-1])
    scored = [one for one in root.candidates if one.has_split] if root.was_searched else []
    numeric = [one for one in scored if not one.attribute.is_category]
    if shows == "thresholds" and numeric:
        plot = find_regions(learned.tree, learned.table, (numeric[0].index,))
        return _regions(plot, learned.table)
    if shows == "gains" and scored:
        return _bars([one.score for one in scored[:_MAX_BARS]])
    return _tree(learned.tree)


def _regions(regions: Regions, table: EncodedTable) -> str:
    plot, rows = RegionPlot(table, regions, _WHOLE), rows_to_draw(table)
    return plot.regions(regions) + plot.points(rows, 2.2 if len(rows) > 50 else 5)


def _curves(x: Floats, curves: list[Floats]) -> str:
    across = _INNER.left + _INNER.width * (x - x.min()) / (np.ptp(x) or 1)
    highest, paths = max(curve.max() for curve in curves) or 1, ""
    for curve, colour in zip(curves, (_GREEN, COLOURS[3], NEUTRAL), strict=False):
        up = _INNER.top + _INNER.height * (1 - curve / highest)
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, up, strict=True))
        paths += f'<polyline points="{points}" stroke="{colour}" stroke-width="3.5" stroke-linejoin="round"/>'
    axes = f"M{_INNER.left} {_INNER.top}v{_INNER.height}h{_INNER.width}"
    return f'<g fill="none"><path d="{axes}" stroke="{NEUTRAL}"/>{paths}</g>'


def _bars(lengths: list[float]) -> str:
    pitch, scale = _INNER.height / len(lengths), _INNER.width / (max(lengths) or 1)
    return "".join(
        box(
            _INNER.left,
            _INNER.top + place * pitch,
            max(scale * length, 2),
            0.75 * pitch,
            f'fill="{NEUTRAL if place else _GREEN}"',
        )
        for place, length in enumerate(lengths)
    )


def _tree(tree: Tree) -> str:
    """Draw the top of a tree, each leaf in the colour of its class."""
    levels = nodes_by_level(tree, range(tree.n_nodes))[:_MAX_LEVELS]
    centres = node_centres(tree, levels, {node: 1.0 for level in levels for node in level})
    left, span = min(centres.values()), max(centres.values()) - min(centres.values())
    colours = {style.code: style.colour for style in class_styles(tree.schema)}
    places, edges, nodes = {}, "", ""
    for depth, level in enumerate(levels):
        for node in level:
            x = _INNER.left + _INNER.width * ((centres[node] - left) / span if span else 0.5)
            y = _INNER.top + _INNER.height * (depth + 0.1) / (len(levels) - 0.8)
            places[node] = f"{x:.1f} {y:.1f}"
            edges += f"M{places[tree.parent(node)]}L{places[node]}" if node else ""
            is_coloured = colours and tree.is_leaf(node)
            colour = colours[int(np.argmax(node_totals(tree, node).counts))] if is_coloured else NEUTRAL
            nodes += box(x - 18, y - 10, 36, 20, f'rx="5" fill="{colour}"')
    return f'<path d="{edges}" stroke="{NEUTRAL}" stroke-width="3"/>{nodes}'
