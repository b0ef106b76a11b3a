"""Lecture: paste a list of links, and step through them all with a clicker."""

from treetutor_app.views.lecture.page import lecture_view

lecture_view()
