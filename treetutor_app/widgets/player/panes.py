"""Small drawings side by side, in the player's colours. They wrap on a narrow screen."""

from collections.abc import Sequence
from typing import NamedTuple

from treetutor.data.schema import Schema
from treetutor.player.pictures import legend
from treetutor.text.markup import Part, RichText, as_rich_text, escape
from treetutor_app.widgets.player.component import show_working


class Pane(NamedTuple):
    title: str
    svg: str
    beneath: Part = ""


def show_panes(
    panes: Sequence[Pane], size: tuple[int, int], narrowest: int, key: str, classes: Schema | None = None
) -> None:
    """Draw each pane within `size`. It shrinks to `narrowest` pixels before it moves to the next line."""
    width, height = size
    figures = "".join(
        f'<figure style="margin:0"><h3>{escape(pane.title)}</h3>'
        f'<svg role="img" aria-label="{escape(pane.title)}" viewBox="0 0 {width} {height}"'
        f' style="display:block;width:100%;max-height:max(58vh,300px)"><g class="nodes">{pane.svg}</g></svg>'
        f"{as_rich_text(pane.beneath).html}</figure>"
        for pane in panes
    )
    columns = f"repeat(auto-fit,minmax(min({narrowest}px,100%),1fr))"
    html = f'<div style="display:grid;gap:0.6em;grid-template-columns:{columns}">{figures}</div>'
    if classes:
        html += f'<div class="legend">{legend(classes).html}</div>'
    show_working(RichText("", html), key)


def figures_beneath(figures: dict[str, str]) -> RichText:
    """A row of large figures, each under its name."""
    tiles = "".join(f"<span>{escape(name)}<b>{escape(value)}</b></span>" for name, value in figures.items())
    return RichText("", f'<div class="status" style="padding:0">{tiles}</div>')
