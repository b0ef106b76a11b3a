"""The colours and shapes. A class has the same ones in every picture."""

from typing import NamedTuple

from treetutor.data.schema import Schema

# Okabe and Ito's colour-blind-safe set, then four of Paul Tol's.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933"),
    *("#AA4499", "#44AA99", "#8877DD", "#888888"),
)
SHAPES = ("circle", "square", "triangle-up", "diamond")
ACCENT = "#1B7354"
NEUTRAL = "#A9B4BE"
NUMBER_COLOUR = COLOURS[0]
# Rows of one role have one colour on every page, and none is the colour of one of the first classes.
TRAINING, VALIDATION, TEST = "#7C8894", "#8877DD", "#D55E00"


class ClassStyle(NamedTuple):
    code: int
    label: str
    colour: str
    shape: str


def class_styles(schema: Schema) -> list[ClassStyle]:
    """Return each class's style, in display order. With two classes, the labels say which is + and −."""
    signs = (" (+)", " (−)") if len(schema.classes) == 2 else ("",) * len(schema.classes)
    return [
        ClassStyle(
            index, schema.classes[index] + sign, COLOURS[place % len(COLOURS)], SHAPES[place % len(SHAPES)]
        )
        for place, (index, sign) in enumerate(zip(schema.display_order, signs, strict=True))
    ]
