"""Lecture: paste a list of links, and step through them all with a clicker."""

from treetutor_app.panels.lecture import lecture_view

lecture_view()
