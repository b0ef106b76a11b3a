"""Seeded exercises with their answers, hints and working."""

from treetutor.teaching.exercises.records import Exercise, ExerciseError, Question
from treetutor.teaching.exercises.topics import TOPICS, make_exercise

__all__ = ["TOPICS", "Exercise", "ExerciseError", "Question", "make_exercise"]
