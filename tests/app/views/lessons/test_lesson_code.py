"""The program that ends each built-in lesson."""

import pytest

from treetutor_app.views.lessons.course.syllabus import load_course

LESSONS = {slug: entry.lesson for slug, entry in load_course().entries.items()}
# The figures that a lesson's text quotes too.
SAME_FIGURES = {
    "impurity": ["0.940", "0.459"],
    "id3": ["0.247", "0.152"],
    "c45": ["54"],
    "adaboost": ["0.4236"],
    "gradient-boosting": ["9,895"],
    "newton-boosting": ["237,106.8", "291"],
}


@pytest.mark.parametrize("slug", LESSONS)
def test_the_program_prints_what_the_lesson_says(slug, capsys):
    lesson = LESSONS[slug]
    exec(lesson.code.python, {})
    assert capsys.readouterr().out == lesson.code.prints
    for figure in SAME_FIGURES.get(slug, ()):
        assert figure in lesson.code.prints
        assert figure in repr(lesson.parts)
