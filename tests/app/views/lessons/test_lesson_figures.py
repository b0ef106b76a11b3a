"""Each number in a built-in lesson is one that the engine gives."""

import re

import pytest

import lesson_figures
from treetutor_app.views.lessons.course.syllabus import load_course

LESSONS = {slug: entry.lesson for slug, entry in load_course().entries.items()}
NOT_FIGURES = r"ID3|C4\.5|C5\.0|\\log_2"
# "One" and "two" are mostly grammar. Any larger number is written in digits, where it is seen.
A_NUMBER = (
    r"\d|\b(three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty-\w+|hundred|thousand)\b"
)


def prose_of(lesson):
    texts = [lesson.title, lesson.aim, lesson.picture.caption]
    texts += [text for part in lesson.parts for text in (part.heading or "", part.text)]
    texts += [text for link in lesson.links for text in (link.label, link.look)]
    for question in lesson.questions:
        texts.append(question.ask)
        texts += [text for one in question.options for text in ("right: " * one.right + one.text, one.why)]
    return " ".join(f"|{' '.join(text.split())}|" for text in texts)


def unchecked_in(prose, phrases):
    """The numbers that no phrase accounts for, with what surrounds them. Fails if a phrase is not there."""
    left = prose
    for phrase in sorted(phrases, key=len, reverse=True):
        whole = rf"(?<![\d.]){re.escape(phrase)}(?!\d|(?<=\d)[.,]\d)"
        assert re.search(whole, prose), f"the engine gives “{phrase}”, which the lesson does not say"
        left = re.sub(whole, "…", left)
    left = re.sub(NOT_FIGURES, "…", left)
    return [
        left[max(0, at.start() - 25) : at.end() + 25] for at in re.finditer(A_NUMBER, left, re.IGNORECASE)
    ]


@pytest.mark.parametrize("slug", LESSONS)
def test_every_figure_is_the_engines(slug):
    phrases = getattr(lesson_figures, slug.replace("-", "_"))(LESSONS[slug])
    assert unchecked_in(prose_of(LESSONS[slug]), list(phrases)) == []


def test_a_number_with_no_check_or_a_changed_one_is_caught():
    assert unchecked_in("ID3 gains 0.247.", ["gains 0.247"]) == []
    assert unchecked_in("It gains 0.247 in 3 steps.", ["gains 0.247"])
    assert unchecked_in("It gains 0.247 in five steps.", ["gains 0.247"])
    for changed in ("It gains 0.246.", "It gains 0.2471."):
        with pytest.raises(AssertionError, match="does not say"):
            unchecked_in(changed, ["gains 0.247"])
