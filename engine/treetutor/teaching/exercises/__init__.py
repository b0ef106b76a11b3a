"""Seeded exercises with their answers, hints and working, and the checking of a typed answer."""

from treetutor.teaching.exercises.checking import Mark, Verdict, check
from treetutor.teaching.exercises.records import Exercise, ExerciseError, Question
from treetutor.teaching.exercises.topics import TOPICS, make_exercise

__all__ = ["TOPICS", "Exercise", "ExerciseError", "Mark", "Question", "Verdict", "check", "make_exercise"]
