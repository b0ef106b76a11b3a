"""Finding text that bypassed the catalogue: in the pseudo-language, it alone is in plain letters.

As a script, it lists the leaks of each address: `python tests/leaks.py "grow?algorithm=c45"`. An address that
names a tab is checked on that tab alone.
"""

import json
import logging
import re
import sys
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser
from unittest.mock import patch
from urllib.parse import parse_qsl

import pyarrow as pa

from app_running import run_page
from treetutor.player.browser_files import chunk_to_json
from treetutor.player.story import Position
from treetutor.text.language import PSEUDO, using_language
from treetutor_app.widgets.player import playing

# What is written the same in every language. So are capitals alone, and words with a digit or an underscore.
NOTATION = {
    *("TreeTutor", "AdaBoost", "XGBoost", "LightGBM", "scikit-learn", "Graphviz", "LaTeX", "Python", "rpart"),
    *("Gini", "Gain =", "Error =", "Var", "log", "ln", "exp", "min", "max", "sign", "cp"),
    *("Weka", "Excel", "Parquet", "Mitchell", "Quinlan", "Witten", "Frank", "Breiman", "Huber", "English"),
    *("nsplit", "rel error", "xerror", "xstd"),
}
_MAX_STEPS = 150
_WORD = re.compile(r"(?<![\w…#&\\])(?![A-Z]+\b)[A-Za-z]{2,}(?![\w…])")
# Sets, code, formulas, addresses, file names, icons, Markdown's colours and plotly's slots.
_NOT_TEXT = re.compile(
    r"\bin \{|"
    r"`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\]\([^)]*\)|[\w-]+\.[a-z]{2,7}\b|:material/\w+:|:[a-z-]+\[|%?\{[\w.:,%~\[\]]*\}"
    r"|\w+\([A-Za-z](,[A-Za-z])?\)",
    re.DOTALL,
)
_SHOWN_FIELDS = {"label", "help", "placeholder", "body", "options", "content", "text", "html_content"}
_SHOWN_IN_CHARTS = {"text", "name", "hovertemplate", "hovertext", "texttemplate", "ticktext", "x", "y"}
_SHOWN_ATTRIBUTES = {"title", "aria-label", "placeholder", "alt"}


def leaks_at(address: str) -> dict[str, str]:
    """Map each leak to where it was first seen: on the page, its tabs, or any step of its story."""
    page, _, query = address.lstrip("/").partition("?")
    params, found, stories = dict(parse_qsl(query)), {}, {}
    mount = playing.mount_player

    def noting(name, story, *others, **options):
        stories[story.key] = story
        return mount(name, story, *others, **options)

    with patch.object(playing, "mount_player", noting):
        runs = {address: run_page(page, **params, lang=PSEUDO)}
        for name, tab in _other_tabs(runs[address]):
            if name not in params:
                runs[f"{name}={tab}"] = run_page(page, **params, **{name: tab}, lang=PSEUDO)
    for place, app in runs.items():
        for kind, text in texts_on(app):
            _note(found, text, f"{place}, {kind}")
    with using_language(PSEUDO):
        for story in stories.values():
            for text in _story_texts(story):
                _note(found, text, type(story).__name__)
    return dict(found.values())


def leaks_in(text: str) -> list[str]:
    """List the runs of some text or HTML that have words in plain letters, with those words in [[ ]]."""
    leaks = []
    for run in _Runs.of(text):
        run = " ".join(_NOT_TEXT.sub(" ", run).split())
        if _WORD.search(run):
            pieces = _untranslated().split(run)
            pieces[::2] = [_WORD.sub(r"[[\g<0>]]", piece) for piece in pieces[::2]]
            marked = "".join(pieces)
            leaks += [marked.replace("]] [[", " ")] * ("[[" in marked)
    return leaks


def report(leaks: dict[str, str]) -> str:
    return "\n".join(f"{text[:160]}    ({place})" for text, place in leaks.items())


def texts_on(app) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of all that a run shows."""
    for element in (*app.main, *app.sidebar, *app._tree.children.get(2, ())):
        if (proto := getattr(element, "proto", None)) is None or element.type == "code":
            continue
        texts = list(_fields(proto))
        if element.type == "plotly_chart":
            chart = json.loads(proto.spec)
            chart["layout"].pop("template", None)
            texts += _strings(chart, _SHOWN_IN_CHARTS)
        elif element.type == "bidi_component":
            texts += filter(_is_not_a_name, _strings(json.loads(proto.json or "null")))
        elif element.type in ("dataframe", "table"):
            texts += _grid_texts(proto)
        yield from ((element.type, text) for text in texts)


def _note(found, text, place):
    for leak in leaks_in(text):
        found.setdefault(tuple(re.findall(r"\[\[(.*?)]]", leak)), (leak, place))


def _other_tabs(app):
    for key in list(app.session_state.keys()):
        if re.match(r"widget\.\w*tab\.", key):
            _, name, _, *others = key.split(".")
            yield from ((name, tab) for tab in others)


def _story_texts(story):
    seen, last = set(), len(story) - 1
    for step in (*range(min(last, _MAX_STEPS)), last):
        if step not in seen:
            chunk = story.chunk(Position(step))
            seen.update(chunk.frames)
            yield from filter(_is_not_a_name, _strings(chunk_to_json(chunk)))


def _is_not_a_name(text):
    """A component's data also holds keys, classes and commands, which start small and are short."""
    return not re.fullmatch(r"[a-z][\w.:/=|-]*( [a-z\d-]*\d\S*)*", text)


def _fields(proto):
    for field, value in proto.ListFields():
        for one in value if field.is_repeated else [value]:
            if hasattr(one, "ListFields"):
                yield from _fields(one)
            elif field.name in _SHOWN_FIELDS and isinstance(one, str):
                yield one


def _grid_texts(proto):
    settings = json.loads(getattr(proto, "columns", "") or "{}")
    frame = pa.ipc.open_stream(proto.arrow_data.data).read_pandas()
    yield from _strings(settings, {"label", "help"})
    yield from (str(name) for name in frame.columns if not settings.get(str(name), {}).get("label"))
    yield from {cell for cell in (*frame.index, *frame.to_numpy().flat) if isinstance(cell, str)}


def _strings(data, keys=None, key=""):
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _strings(value, keys, name)
    elif isinstance(data, list | tuple):
        for value in data:
            yield from _strings(value, keys, key)
    elif isinstance(data, str) and (keys is None or key in keys) and data not in ("paper", "x", "y"):
        yield data


@cache
def _untranslated() -> re.Pattern[str]:
    choices = sorted((one for one in NOTATION if _WORD.search(one)), key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z])({'|'.join(map(re.escape, choices))})(?![A-Za-z])")


class _Runs(HTMLParser):
    """The runs of text in HTML, outside code and any element marked translate="no"."""

    def __init__(self):
        super().__init__()
        self.runs, self.skipped = [], None

    @classmethod
    def of(cls, text):
        parser = cls()
        parser.feed(text)
        parser.close()
        return parser.runs

    def handle_starttag(self, tag, attributes):
        if not self.skipped:
            self.runs += [value for name, value in attributes if name in _SHOWN_ATTRIBUTES and value]
            if tag in ("script", "style", "code", "kbd", "mi") or ("translate", "no") in attributes:
                self.skipped = tag

    def handle_endtag(self, tag):
        if tag == self.skipped:
            self.skipped = None

    def handle_data(self, data):
        if not self.skipped:
            self.runs.append(data)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for each in sys.argv[1:]:
        print(f"== {each}", report(leaks_at(each)), sep="\n")
