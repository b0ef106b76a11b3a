"""The exercise of sending new rows down a given tree."""

import numpy as np

from treetutor.data.schema import Flags
from treetutor.explain.ensembles.boosting import name_rows
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.steps import visit_caption
from treetutor.teaching.exercises.exercise_data import ExerciseData
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question
from treetutor.teaching.exercises.slips import slip
from treetutor.teaching.exercises.small_trees import ID3_TREE
from treetutor.teaching.impurity.node_wording import share_formula
from treetutor.text.markup import lines, paragraph, say, strong
from treetutor.text.numbers import counted


def classify(material: ExerciseData, _: np.random.Generator) -> Problem:
    tree, table = material.replay(ID3_TREE).tree, material.table
    if tree.n_nodes == 1:
        raise ExerciseError("No attribute can split these rows, so there is no tree to follow.")
    new = np.flatnonzero(~material.trains)
    paths = [RowPath(tree, table.values[:, row]) for row in new]
    if len({path.prediction for path in paths}) == 1:
        raise ExerciseError("The tree gives one class to all the rows that this table can spare.")
    questions = [
        _prediction(path, number, int(table.targets[row]))
        for number, (path, row) in enumerate(zip(paths, new, strict=True), 1)
    ]
    is_right = np.array([path.prediction for path in paths]) == table.targets[new]
    statement = paragraph(
        "The tree was grown on {}. It has not seen the rows listed here, whose {} is known.",
        counted(tree.weight(0), "row"),
        tree.schema.target,
    )
    return Problem(material.held_out, statement, (*questions, _accuracy(is_right)), given_tree=tree)


def _prediction(path: RowPath, number: int, own_class: int) -> Question:
    classes = path.tree.schema.classes
    steps = [visit_caption(path, path.visit(node)) for node in path.nodes]
    not_predicted = "That is the row's own class. A tree can be wrong: follow its tests."
    return Question(
        f"Row {number}",
        say("Which class does the tree give {}?", strong(f"row {number}")),
        classes[int(path.prediction)],
        (say("Start at the top, and at each test follow the branch that fits the row."), *steps[:-1]),
        lines(*(paragraph("{}", step) for step in steps)),
        options=classes,
        slips=(slip("own-class", classes[own_class], not_predicted),),
    )


def _accuracy(is_right: Flags) -> Question:
    n_right, n_rows = int(is_right.sum()), len(is_right)
    accuracy = n_right / n_rows
    found = say("The tree is right on {}.", name_rows(np.flatnonzero(is_right)) if n_right else "no row")
    return Question(
        "Accuracy",
        say("What is the tree's {} on these rows?", strong("accuracy")),
        accuracy,
        (say("It is the share of rows whose own class is the one that the tree gives."), found),
        lines(paragraph("{}", found), share_formula("Accuracy", n_right, n_rows)),
        slips=(
            slip(
                "complement",
                1 - accuracy,
                "That is the error rate. Accuracy is the share that the tree gets right.",
            ),
            slip("count", n_right, "That is the number of right rows. Divide it by the number of rows."),
        ),
        is_share=True,
    )
