"""The topics, and the making of an exercise on one of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treetutor.data.table import Table
from treetutor.explain.writing import lines
from treetutor.teaching.exercises import id3, impurity
from treetutor.teaching.exercises.material import Material, Needs, material_for
from treetutor.teaching.exercises.records import Exercise, ExerciseError, Problem

_MOST_DRAWS = 20


class _Topic(NamedTuple):
    title: str
    needs: Needs
    pose: Callable[[Material, np.random.Generator], Problem]


_TOPICS = {
    "entropy": _Topic("Entropy", Needs("categories"), impurity.entropy),
    "id3": _Topic("A whole ID3 tree", Needs("categories", "categories"), id3.id3),
}
TOPICS = {slug: topic.title for slug, topic in _TOPICS.items()}


def make_exercise(topic: str, seed: int, table: Table | None = None) -> Exercise:
    """On `table`, or else on a generated one. Raises ExerciseError if the table cannot carry the topic."""
    if topic not in _TOPICS:
        raise ValueError(f"There is no topic {topic}. There are: {', '.join(TOPICS)}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    title, needs, pose = _TOPICS[topic]
    rng = np.random.default_rng([seed, *topic.encode()])
    # Some draws of rows leave nothing to ask, so a table is refused only when every one does.
    for draws_left in reversed(range(_MOST_DRAWS)):
        try:
            material = material_for(needs, int(rng.integers(2**31)), table)
            problem = pose(material, rng)
            break
        except ExerciseError:
            if not draws_left:
                raise
    return Exercise(
        topic,
        seed,
        title,
        problem.frame,
        lines(material.story, problem.statement),
        problem.questions,
        problem.steps or problem.questions,
        problem.given_tree,
        problem.answer_tree,
    )
