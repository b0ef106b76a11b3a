"""Marking a class's responses to a homework set."""

from treetutor.teaching.grading.gradebook import grade
from treetutor.teaching.grading.reports import grading_files

__all__ = ["grade", "grading_files"]
