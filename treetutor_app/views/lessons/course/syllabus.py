"""The course: the built-in lessons and a lecturer's own, in order."""

import re
from dataclasses import dataclass
from pathlib import Path

from treetutor.text.messages import quoted, tr, tr_data
from treetutor_app.views.lessons.course import files
from treetutor_app.views.lessons.course.files import CONTENTS, GLOSSARY, CourseFileError
from treetutor_app.views.lessons.course.glossary import Glossary, Term
from treetutor_app.views.lessons.course.lesson import Lesson

_FILE_NAME = re.compile(r"(?:(\d+(?:\.\d+)?)[-_ ]+)?(.+)", re.DOTALL)


@dataclass(frozen=True)
class SyllabusEntry:
    """A lesson in the course. `slug` names it in links, and is its file's name without the number."""

    number: int
    slug: str
    path: Path
    lesson: Lesson

    @property
    def title(self) -> str:
        return tr("Lesson {number}: {title}", number=self.number, title=tr_data(self.lesson.title))

    @property
    def short_title(self) -> str:
        return tr("Lesson {number}", number=self.number)


@dataclass(frozen=True)
class Course:
    entries: dict[str, SyllabusEntry]
    terms: list[Term]
    problems: list[str]

    def numbered(self, number: int) -> SyllabusEntry | None:
        return next((entry for entry in self.entries.values() if entry.number == number), None)


def load_course() -> Course:
    """Read all lessons. A lecturer's file replaces the built-in one of its name; a broken one is reported."""
    found: dict[str, tuple[float, Path, Lesson]] = {}
    terms: dict[str, Term] = {}
    problems = []

    def take(path: Path) -> None:
        number, slug = _number_and_slug(path)
        if slug == GLOSSARY:
            terms.update({term.name.casefold(): term for term in files.read(path, Glossary).terms})
            return
        if slug == CONTENTS:
            raise CourseFileError(path.name, tr("That name is reserved for the list of lessons."))
        if slug in found and found[slug][1].parent == path.parent:
            cause = tr(
                "Apart from its number, it has the same name as {file}.", file=quoted(found[slug][1].name)
            )
            raise CourseFileError(path.name, cause)
        place = float(number) if number else found[slug][0] if slug in found else float("inf")
        found[slug] = place, path, files.read(path, Lesson)

    paths = files.files_in(files.BUILT_IN)
    if own := files.own_folder():
        try:
            paths += files.files_in(own)
        except CourseFileError as error:
            problems.append(str(error))
    for path in dict.fromkeys(paths):
        try:
            take(path)
        except CourseFileError as error:
            problems.append(str(error))

    shown = sorted((slug for slug in found if not found[slug][2].hidden), key=lambda slug: found[slug][0])
    entries = {slug: SyllabusEntry(number, slug, *found[slug][1:]) for number, slug in enumerate(shown, 1)}
    return Course(entries, [terms[name] for name in sorted(terms)], problems)


def _number_and_slug(path: Path) -> tuple[str | None, str]:
    parts = _FILE_NAME.fullmatch(path.stem)
    assert parts is not None
    return parts[1], parts[2].lower()
