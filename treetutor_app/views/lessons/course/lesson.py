"""What a lesson's file holds."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, PlainValidator, model_validator

from treetutor.text.messages import quoted, tr
from treetutor_app.sitemap import HOME, LESSONS, PAGES
from treetutor_app.state.catalogue import CATALOGUE
from treetutor_app.state.ensemble_settings import ENSEMBLE_PAGES
from treetutor_app.state.sources import DATA
from treetutor_app.views.lessons.course.files import NOT_TEXT, CourseRecord, Text

Shows = Literal["tree", "impurity", "gains", "thresholds", "regions", "errors"]
Pane = Literal["rows", "tree", "calculation"]


class Address(NamedTuple):
    """A page of the app and the parameters of its link."""

    page: str
    choices: Mapping[str, str]


def _address(text: object) -> Address:
    """Parse an address. It may be pasted whole from the address bar: the server's name is ignored."""
    if not isinstance(text, str):
        raise ValueError(str(NOT_TEXT))
    parts = urlsplit(text.strip())
    page, choices = parts.path.rstrip("/").rpartition("/")[2] or HOME, dict(parse_qsl(parts.query))
    if page not in PAGES or page == LESSONS:
        others = ", ".join(path for path in PAGES if path != LESSONS)
        raise ValueError(
            tr("There is no page {page}. Use one of these: {pages}.", page=quoted(page), pages=others)
        )
    if DATA.name in choices and choices[DATA.name] not in CATALOGUE:
        raise ValueError(tr("{table} is not a built-in table.", table=quoted(choices[DATA.name])))
    return Address(page, choices)


GivenAddress = Annotated[Address, PlainValidator(_address)]


class LessonPicture(CourseRecord):
    """The picture on a lesson's card, which the lesson also opens on."""

    address: GivenAddress
    shows: Shows = "tree"
    caption: Text

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if DATA.name not in self.address.choices:
            raise ValueError(tr("The address must name a table with `data=`."))
        if self.address.page in ENSEMBLE_PAGES and self.shows not in ("regions", "errors"):
            raise ValueError(tr("For an ensemble, `shows` must be `regions` or `errors`."))
        return self


class LessonLink(CourseRecord):
    """A link to a page. `look` says what to look for, and stays in sight on that page."""

    address: GivenAddress
    label: Text
    look: Text


class LessonPart(CourseRecord):
    """Some text. Beside it the player shows the address `show`, or else that of the `link`."""

    heading: Text | None = None
    text: Text
    show: GivenAddress | None = None
    pane: Pane | None = None
    link: LessonLink | None = None


class Option(CourseRecord):
    text: Text
    why: Text
    right: bool = False


class LessonQuestion(CourseRecord):
    """A question with one correct option. With a `key`, its answers outlast a change of wording."""

    key: str = ""
    ask: Text
    options: tuple[Option, ...] = Field(alias="option")

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if len({option.text for option in self.options}) < max(len(self.options), 2):
            raise ValueError(tr("A question needs two or more options, all different."))
        if sum(option.right for option in self.options) != 1:
            raise ValueError(tr("A question needs exactly one option with `right = true`."))
        return self


class LessonCode(CourseRecord):
    """A program that does what the lesson did, and its output. The app shows it and never runs it."""

    text: Text
    python: str
    prints: str = ""


class Lesson(CourseRecord):
    title: Text
    aim: Text
    hidden: bool = False
    picture: LessonPicture | None = None
    parts: tuple[LessonPart, ...] = Field((), alias="part")
    questions: tuple[LessonQuestion, ...] = Field((), alias="question")
    code: LessonCode | None = None

    @property
    def links(self) -> list[LessonLink]:
        return [part.link for part in self.parts if part.link]
