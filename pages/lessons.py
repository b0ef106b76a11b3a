"""Lessons: a course with the player beside its text, and its glossary."""

from treetutor_app.views.lessons.course.syllabus import load_course
from treetutor_app.views.lessons.page import course_view

course_view(load_course())
