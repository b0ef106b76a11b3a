"""Lessons: a course that opens the other pages at the right moments, and its glossary."""

from treetutor_app.views.lessons.course.answers import keep_answers
from treetutor_app.views.lessons.course.syllabus import load_course
from treetutor_app.views.lessons.page import course_sidebar, course_view

course = load_course()
course_sidebar(course)
course_view(course)
keep_answers()
