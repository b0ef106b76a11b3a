"""Text and class markers for SVG. Colours are attributes, so that slides and editors keep them."""

from collections.abc import Iterable
from functools import lru_cache

from treetutor.text.markup import escape
from treetutor.text.shortening import shorten, text_width

INK, FAINT_INK, LINE, PAPER = "#1C2630", "#55616D", "#B9C4CE", "#FFFFFF"
FONTS = "'Source Sans','Source Sans 3','Segoe UI',Helvetica,Arial,sans-serif"

_NARROW, _BROAD = frozenset("iljtfr.,:;'|![]() ·"), frozenset("mwMW@%…")


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    if text_width(character) == 2:
        return 1.0
    if character in _NARROW:
        return 0.32
    if character in _BROAD:
        return 0.88
    return 0.68 if character.isupper() else 0.56


def width_in_ems(text: str) -> float:
    """Estimate the text's width at font size 1. It errs wide, since the viewer's font is not known."""
    return sum(map(_character_width, text))


def text_width_px(text: str, size: float) -> float:
    return size * width_in_ems(text)


def wrap(text: str, size: float, width: float, max_lines: int | None = None) -> list[str]:
    """Break text into lines, after spaces or hyphens if possible. Text that is cut off ends in "…"."""
    rest = text.replace("\n", " ")
    wrapped: list[str] = []
    while text_width_px(rest[:200], size) > width:
        if len(wrapped) + 1 == max_lines:
            return [*wrapped, shorten(rest, (), width / size, width_in_ems)]
        fits = next(end for end in range(1, 201) if text_width_px(rest[: end + 1], size) > width)
        end = max(rest.rfind(mark, fits // 3, fits) for mark in " -_/…") + 1 or fits
        wrapped.append(rest[:end])
        rest = rest[end:]
    return [*wrapped, rest]


def text(content: str, x: float, y: float, size: float, *, bold: bool = False, faint: bool = False) -> str:
    weight = ' font-weight="700"' if bold else ""
    ink = f' class="faint" fill="{FAINT_INK}"' if faint else ""
    return f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size:g}"{weight}{ink}>{escape(content)}</text>'


def marker_outline(shape: str, radius: float) -> str:
    """Return a marker's path data, relative to its centre."""
    r, side = round(radius, 1), round(1.76 * radius, 1)
    return {
        "circle": f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0",
        "square": f"m{-side / 2} {-side / 2}h{side}v{side}h{-side}z",
        "triangle-up": f"m0 {-r}l{r} {2 * r}h{-2 * r}z",
        "diamond": f"m0 {-r}l{r} {r}l{-r} {r}l{-r} {-r}z",
    }[shape]


def markers(shape: str, colour: str, points: Iterable[tuple[float, float]], radius: float) -> str:
    outline = marker_outline(shape, radius)
    path = "".join(f"M{x:.1f} {y:.1f}{outline}" for x, y in points)
    return f'<path fill="{colour}" d="{path}"/>' if path else ""


def box(x: float, y: float, width: float, height: float, attributes: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {attributes}/>'
