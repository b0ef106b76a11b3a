"""A family as a family tree, and its pairs of people as a grid."""

from collections.abc import Collection

from treetutor.drawing.palette import COLOURS, NEUTRAL, SHAPES
from treetutor.drawing.plane import centred_text
from treetutor.drawing.shapes import box
from treetutor.player.panes import charts
from treetutor.teaching.limits.foil.families import Family
from treetutor.teaching.limits.foil.learner import Binding

WIDTH, HEIGHT = 290, 160
_RADIUS, _LETTER_SIZE = 15, 20


def family_tree_svg(family: Family) -> str:
    """Draw a family as SVG: circles are female, squares male, and children hang from their parents' line."""
    spacing = WIDTH / max(map(len, family.generations))
    radius, drop = _RADIUS, (HEIGHT - 2 * _RADIUS) / (len(family.generations) - 1)
    places = {
        person: (WIDTH / 2 + spacing * (place - (len(generation) - 1) / 2), radius + drop * level)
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
        parts.append(centred_text(person, x, y + 0.35 * _LETTER_SIZE, _LETTER_SIZE, 2 * radius, bold=True))
    return "".join(parts)


def pair_grid(
    family: Family,
    true: Collection[Binding],
    claimed: Collection[Binding],
    tried: Collection[Binding] = (),
) -> str:
    """Chart every pair, with X down and Y across. Claimed pairs are shaded, and those `tried` outlined."""
    people, side = family.people, 88 / len(family.people)
    across = charts.Axis("Y", -0.5, len(people) - 0.5, list(enumerate(people)))
    down = charts.Axis("X", len(people) - 0.5, -0.5, list(enumerate(people)))
    cells, marks = {"claimed": "", "tried": ""}, ["", ""]
    for pair in family.facts.pairs():
        x, y = across.percent(float(people.index(pair[1]))), down.percent(float(people.index(pair[0])))
        square = f"M{x - side / 2:.1f} {y - side / 2:.1f}h{side:.1f}v{side:.1f}h{-side:.1f}z"
        cells["claimed"] += square * (pair in claimed)
        cells["tried"] += square * (pair in tried)
        style = int(pair not in true)
        kind = SHAPES[style] + " faint" * (pair not in claimed)
        marks[style] += f'<i class="{kind}" style="--x:{x:.1f};--y:{y:.1f}"></i>'
    shapes = "".join(f'<path class="{kind}" d="{path}"/>' for kind, path in cells.items())
    groups = "".join(
        f'<div style="--c:{colour};--pitch:{size}em">{own}</div>'
        for colour, size, own in zip(COLOURS, (1.3, 0.7), marks, strict=False)
    )
    return charts.chart(across, down, shapes, f'<div class="marks">{groups}</div>', "plot pairs")
