"""A story as one HTML page that steps offline."""

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import replace

import jinja2

from treetutor.jit.cancelling import checkpoint
from treetutor.player.browser_files import (
    PLAYER_SCRIPTS,
    PLAYER_STYLES,
    browser_html,
    browser_source,
    chunk_to_json,
)
from treetutor.player.story import Chunk, Frame, Picture, Position, Story
from treetutor.text.language import current_language
from treetutor.text.messages import sentences, tr

MAX_STEPS, MAX_PACKED_BYTES = 500, 950_000
_CLOSING_STEPS = 2


def player_page(
    story: Story, starts: Sequence[int] = (0,), note: str = "", styles: str = "", script: str = ""
) -> str:
    """Write the page, which opens at the first of `starts` and has the `note` under its player.

    Of a story that is too large, it keeps a run of steps from each of `starts`, and the closing steps.
    `styles` and `script` adapt the player.
    """
    code = {
        "styles": browser_source(*PLAYER_STYLES, "hosts/standalone.css") + styles,
        "scripts": browser_source(*PLAYER_SCRIPTS) + script + browser_source("hosts/standalone.js"),
    }
    steps, packed = _within_limits(story, starts, code)
    if len(steps) < len(story):
        left_out = tr(
            "To stay small, this page has {n:,} of the {total:,} steps. Next skips the others.",
            n=len(steps),
            total=len(story),
        )
        note = sentences(note, left_out).text
    template: jinja2.Template = jinja2.Template(browser_source("hosts/standalone.html"), autoescape=True)
    return template.render(
        language=current_language(),
        player=browser_html("player.html"),
        packed=packed,
        start=starts[0],
        note=note,
    )


def _within_limits(story: Story, starts: Sequence[int], code: dict[str, str]) -> tuple[list[int], str]:
    """Choose the steps to keep, and pack them."""
    every, starts = range(len(story)), sorted({*starts})
    frames: dict[int, Frame] = {}
    pictures: dict[int, Picture] = {}
    if len(story) <= MAX_STEPS:
        runs = [every[:], *(every[start:] for start in starts)]
    else:
        runs = [every[start:][: (MAX_STEPS - _CLOSING_STEPS) // len(starts)] for start in starts]
    while True:
        steps = sorted({0, *every[-_CLOSING_STEPS:]}.union(*runs))
        for step in (step for step in steps if step not in frames):
            checkpoint()
            chunk = story.chunk(Position(step))
            for picture in reversed(chunk.pictures):
                pictures |= dict.fromkeys(set(picture.steps).intersection(chunk.frames), picture)
            frames |= chunk.frames
        shown = {id(pictures[step]): pictures[step] for step in steps if step in pictures}
        kept = replace(chunk, frames={step: frames[step] for step in steps}, pictures=[*shown.values()])
        packed = _packed(kept, len(story), code)
        if len(packed) <= MAX_PACKED_BYTES or max(map(len, runs)) == 1:
            return steps, packed
        share = 0.9 * MAX_PACKED_BYTES / len(packed)
        runs = [run[: max(int(share * len(run)), 1)] for run in runs]


def _packed(chunk: Chunk, length: int, code: dict[str, str]) -> str:
    """Compress a chunk with the player's code. As base64, no text of a user's can end its element."""
    data = chunk_to_json(chunk)
    drawings: dict[str, int] = {}
    for picture in data["pictures"]:
        picture["svg"] = drawings.setdefault(picture["svg"], len(drawings))
        picture["links"] = {node: step for node, step in picture["links"].items() if step in chunk.frames}
        picture["commands"] = {}
    page = {"story": data | {"drawings": list(drawings), "length": length}, **code}
    text = json.dumps(page, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
