"""Reading and writing a lecture: one link a line, with a title, and perhaps a number of steps.

Of a link only the page's name and the choices are kept, so none can lead out of the app.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from treetutor.text.messages import tr, tr_data
from treetutor_app.sitemap import HOME, LECTURE, PAGES

MOST_LINKS, LONGEST_TITLE, LONGEST_LIST = 100, 80, 100_000
LIST_NAME, PLACE_NAME = "lecture", "lecture_link"

_CHART = "tabs"
_THIS_MACHINE = ("localhost", "127.0.0.1")
_START = r"""https?://|(?<![^\s`("|:：])(?:[\w.-]{1,253}:\d+/|/(?=[a-z?#]|$))"""
_LINK = re.compile(rf"""[`<"]?((?:{_START})[^\s`<>"|]*)[`>"]?""", re.IGNORECASE)
_STEPS = re.compile(r"(?<!\S)[+＋] ?(\d{1,6})\s*$")
_AROUND_A_TITLE = " |:：-–—•"


class LectureLink(NamedTuple):
    """One link of a lecture. With `n_steps`, the lecture moves on after so many, and not at the end."""

    title: str
    page: str
    choices: Mapping[str, str]
    opens_on_chart: bool = False
    n_steps: int | None = None

    @property
    def link(self) -> str:
        query = f"?{urlencode(self.choices, safe=',')}" if self.choices else ""
        return f"/{self.page}{query}{f'#{_CHART}' * self.opens_on_chart}"

    @property
    def heading(self) -> str:
        return tr_data(self.title) if self.title else str(PAGES[self.page])


def outside_lecture(choices: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in choices.items() if name not in (LIST_NAME, PLACE_NAME)}


def is_title(text: str) -> bool:
    """Whether a text can stand before a link, on its line."""
    return len(text) <= LONGEST_TITLE and len(text.splitlines()) <= 1 and not _LINK.search(f"{text} ")


def write_lecture(entries: Iterable[LectureLink]) -> str:
    return "\n".join(
        f"{entry.title}  {entry.link}{'' if entry.n_steps is None else f'  +{entry.n_steps}'}".lstrip()
        for entry in entries
    )


def read_lecture(text: str, home: str = "") -> tuple[LectureLink, ...]:
    """Parse a lecture, given this app's address as `home`. Raises ValueError, which names the line."""
    if len(text) > LONGEST_LIST:
        raise ValueError(tr("A lecture can have at most {n:,} characters.", n=LONGEST_LIST))
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not 0 < len(lines) <= MOST_LINKS:
        raise ValueError(
            tr("A lecture needs from 1 to {most} links, but this has {n}.", most=MOST_LINKS, n=len(lines))
        )
    entries = []
    for number, line in lines:
        try:
            entries.append(_parse_line(line, home))
        except ValueError as error:
            raise ValueError(tr("Line {number}: {problem}", number=number, problem=str(error))) from error
    return tuple(entries)


def _parse_line(line: str, home: str) -> LectureLink:
    steps = _STEPS.search(line)
    line = line[: steps.start()].rstrip() if steps else line
    if not (found := _LINK.search(line)):
        raise ValueError(tr("There is no link."))
    before, link, after = line[: found.start()], found[1], line[found.end() :]
    if before.endswith("("):  # in brackets, or as Markdown writes a link
        before, link = re.sub(r"\[([^[]*)\]$", r"\1", before[:-1]), link.removesuffix(")")
    title = " ".join(f"{before} {after}".split()).strip(_AROUND_A_TITLE)
    if _LINK.search(line, found.end()) or _LINK.search(f"{title} "):
        raise ValueError(tr("There is more than one link."))
    if len(title) > LONGEST_TITLE:
        raise ValueError(tr("The title has more than {n} characters.", n=LONGEST_TITLE))
    return LectureLink(title, *_destination(link, home), int(steps[1]) if steps else None)


def _destination(link: str, home: str) -> tuple[str, dict[str, str], bool]:
    """Return a link's page and choices, and whether it opens on the chart. Its server is ignored."""
    try:
        parts = urlsplit(link if link.lower().startswith(("/", "http:", "https:")) else f"//{link}")
    except ValueError as error:
        raise ValueError(tr("The link cannot be read.")) from error
    here = urlsplit(home)
    path = f"{parts.path}/".removeprefix(f"{here.path.rstrip('/')}/").strip("/").lower()
    # An address that was copied during a lecture holds that lecture too.
    choices = outside_lecture(dict(parse_qsl(parts.query)))
    is_our_home = parts.hostname in (None, here.hostname, *_THIS_MACHINE) or "data" in choices
    page = path or (HOME if is_our_home else "")
    if page not in PAGES:
        raise ValueError(tr("The link does not lead to a page of this app."))
    if page == LECTURE:
        raise ValueError(tr("The link leads to the Lecture page itself."))
    return page, choices, parts.fragment == _CHART
