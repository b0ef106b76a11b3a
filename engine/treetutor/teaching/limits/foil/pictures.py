"""A family as a family tree, and its pairs of people as a grid."""

from collections.abc import Collection
from dataclasses import replace

from treetutor.drawing.palette import ACCENT, COLOURS, NEUTRAL, SHAPES
from treetutor.drawing.plane import PlotArea, centred_text, title_above
from treetutor.drawing.shapes import box, markers
from treetutor.teaching.limits.foil.families import Family
from treetutor.teaching.limits.foil.learner import Binding
from treetutor.text.messages import tr

_LARGEST_RADIUS = 17


def family_tree_svg(family: Family, area: PlotArea) -> str:
    """Draw a family as SVG: circles are female, squares male, and children hang from their parents' line."""
    spacing = area.width / max(map(len, family.generations))
    radius, drop = min(_LARGEST_RADIUS, 0.36 * spacing), 0.24 * area.height
    places = {
        person: (
            area.left + area.width / 2 + spacing * (place - (len(generation) - 1) / 2),
            area.top + radius + drop * level,
        )
        for level, generation in enumerate(family.generations)
        for place, person in enumerate(generation)
    }
    path = ""
    for couple, children in family.children.items():
        (left, y), (right, _) = sorted(places[parent] for parent in couple)
        path += f"M{left:.0f} {y:.0f}H{right:.0f}"
        for x, child_y in map(places.__getitem__, children):
            path += f"M{(left + right) / 2:.0f} {y:.0f}v{drop / 2:.0f}H{x:.0f}V{child_y:.0f}"
    parts = [f'<path d="{path}" fill="none" stroke="{NEUTRAL}" stroke-width="2"/>']
    for person, (x, y) in places.items():
        corner = radius if person in family.females else 2
        shape = f'class="card mark" rx="{corner}" fill="#FFFFFF" stroke="{NEUTRAL}"'
        parts.append(box(x - radius, y - radius, 2 * radius, 2 * radius, shape))
        parts.append(
            centred_text(person, x, y + 0.35 * radius, min(20, round(1.4 * radius)), 2 * radius, bold=True)
        )
    foot = replace(area, top=area.top + area.height + 8)
    return "".join(parts) + title_above(tr("○ female, □ male"), foot, 15, area.width, 2, faint=True)


def pair_grid(family: Family, area: PlotArea, true: Collection[Binding], claimed: Collection[Binding]) -> str:
    """Draw every pair as SVG, with X down and Y across. Claimed pairs are boxed, and the rest fade."""
    side = area.width / len(family.people)
    middles = {person: side * (place + 0.5) for place, person in enumerate(family.people)}
    at = {(x, y): (area.left + middles[y], area.top + middles[x]) for x, y in family.facts.pairs()}
    parts = [
        centred_text("Y", area.left + area.width / 2, area.top - 26, 17, side, bold=True),
        centred_text("X", area.left - 32, area.top + area.width / 2 + 6, 17, side, bold=True),
    ]
    for person, middle in middles.items():
        parts.append(centred_text(person, area.left + middle, area.top - 7, 16, side))
        parts.append(centred_text(person, area.left - 11, area.top + middle + 5, 16, side))
    cells = "".join(
        f"M{x - side / 2 + 1:.0f} {y - side / 2 + 1:.0f}h{side - 2:.0f}v{side - 2:.0f}h{2 - side:.0f}z"
        for pair, (x, y) in at.items()
        if pair in claimed
    )
    parts.append(
        f'<path d="{cells}" fill="{ACCENT}" fill-opacity="0.14" stroke="{ACCENT}" stroke-opacity="0.5"/>'
    )
    for style, (is_true, radius) in enumerate(((True, 0.28 * side), (False, 0.16 * side))):
        for is_claimed, opacity in ((True, 1.0), (False, 0.6 if is_true else 0.2)):
            points = [at[pair] for pair in at if (pair in true, pair in claimed) == (is_true, is_claimed)]
            parts.append(
                f'<g opacity="{opacity}">{markers(SHAPES[style], COLOURS[style], points, radius)}</g>'
            )
    return "".join(parts)
