"""The list of topics, and `make_exercise`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from treetutor.data.table import Table
from treetutor.explain.ensembles.boosting import MOST_ROWS_LISTED
from treetutor.teaching.exercises.exercise_data import ExerciseData, TableRequirements, exercise_data_for
from treetutor.teaching.exercises.problems import impurity, numeric
from treetutor.teaching.exercises.problems.adaboost import adaboost
from treetutor.teaching.exercises.problems.bootstrap import bootstrap
from treetutor.teaching.exercises.problems.classifying import classify
from treetutor.teaching.exercises.problems.cost_complexity import cost_complexity
from treetutor.teaching.exercises.problems.gradient import gradient_boosting
from treetutor.teaching.exercises.problems.id3 import id3
from treetutor.teaching.exercises.problems.newton import newton_boosting
from treetutor.teaching.exercises.problems.pessimistic import pessimistic
from treetutor.teaching.exercises.problems.reduced_error import reduced_error
from treetutor.teaching.exercises.records import Exercise, ExerciseError, Problem, Question
from treetutor.text.language import ENGLISH, using_language
from treetutor.text.markup import lines
from treetutor.text.messages import Message

_MOST_DRAWS = 20


class _Topic(NamedTuple):
    title: Message
    needs: TableRequirements
    pose: Callable[[ExerciseData, np.random.Generator], Problem]


_CLASSES = TableRequirements("categories")
_OVERFITTED = TableRequirements("categories", rows_sampled=20, noise=0.15)
# A round's working lists every row only up to this many.
_BOOSTED = TableRequirements("numeric", most_rows=MOST_ROWS_LISTED, rows_sampled=MOST_ROWS_LISTED)
_TOPICS = {
    "entropy": _Topic(Message("Entropy"), _CLASSES, impurity.entropy),
    "gain": _Topic(Message("Information gain"), _CLASSES, impurity.gain),
    "gain-ratio": _Topic(Message("Gain ratio"), _CLASSES, impurity.gain_ratio),
    "gini": _Topic(Message("Gini impurity"), _CLASSES, impurity.gini),
    "threshold": _Topic(
        Message("A numeric threshold"),
        TableRequirements("numeric", "numbers", most_rows=14, rows_sampled=10),
        numeric.threshold,
    ),
    "variance": _Topic(
        Message("Variance reduction"),
        TableRequirements("regression", most_rows=14, rows_sampled=8),
        numeric.variance,
    ),
    "id3": _Topic(Message("A whole ID3 tree"), TableRequirements("categories", "categories"), id3),
    "classify": _Topic(
        Message("Classifying rows"), TableRequirements("numeric", rows_sampled=20, n_held_out=4), classify
    ),
    "reduced-error": _Topic(
        Message("Reduced-error pruning"), _OVERFITTED._replace(n_held_out=10), reduced_error
    ),
    "pessimistic": _Topic(Message("Pessimistic pruning"), _OVERFITTED, pessimistic),
    "cost-complexity": _Topic(Message("Cost-complexity pruning"), _OVERFITTED, cost_complexity),
    "bootstrap": _Topic(
        Message("A bootstrap sample"), TableRequirements("categories", takes_any_target=True), bootstrap
    ),
    "adaboost": _Topic(Message("An AdaBoost round"), _BOOSTED._replace(two_classes=True), adaboost),
    "gradient-boosting": _Topic(
        Message("A gradient boosting round"), _BOOSTED._replace(kind="regression"), gradient_boosting
    ),
    "newton-boosting": _Topic(
        Message("A Newton boosting round"), _BOOSTED._replace(two_classes=True), newton_boosting
    ),
}
TOPICS = {slug: topic.title for slug, topic in _TOPICS.items()}


def make_exercise(topic: str, seed: int, table: Table | None = None, *, half: bool | None = None) -> Exercise:
    """Make an exercise on `table`, or on a generated one. Raises ExerciseError if the table does not suit.

    `half` says whether AdaBoost's α has the factor ½. By default the seed decides.
    """
    if topic not in _TOPICS:
        raise ValueError(f"There is no topic {topic}. There are: {', '.join(TOPICS)}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    title, needs, pose = _TOPICS[topic]
    if pose is adaboost:
        pose = partial(adaboost, half=half)
    rng = np.random.default_rng([seed, *topic.encode()])
    # Some draws of rows leave nothing to ask, so a table is refused only when every one does.
    for draws_left in reversed(range(_MOST_DRAWS)):
        try:
            material = exercise_data_for(needs, int(rng.integers(2**31)), table)
            same_rng = deepcopy(rng)
            problem = pose(material, rng)
            break
        except ExerciseError:
            if not draws_left:
                raise
    exercise = partial(Exercise, topic=topic, seed=seed, title=str(title))
    if not material.translation:
        return exercise(**vars(_completed(problem, material)))
    with using_language(ENGLISH):
        english = exercise(**vars(_completed(pose(material.original, same_rng), material)))
    problem = _completed(problem, material)
    problem = replace(
        problem,
        key=english.key,
        questions=tuple(map(_matched, problem.questions, english.questions)),
        steps=tuple(map(_matched, problem.steps, english.steps)),
    )
    return exercise(**vars(problem), in_english=english)


def _completed(problem: Problem, material: ExerciseData) -> Problem:
    return replace(
        problem,
        key=f"{material.key}\n{problem.key}",
        statement=lines(material.story, problem.statement),
        steps=problem.steps or problem.questions,
    )


def _matched(question: Question, english: Question) -> Question:
    """Give a question the key of its English form, and let it accept the English answers too."""
    option_for = dict(zip(english.options, question.options, strict=True))
    spellings = (*option_for.items(), *((text, option_for[option]) for text, option in english.spellings))
    return replace(question, key=english.key, spellings=(*question.spellings, *spellings))
