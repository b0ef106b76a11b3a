"""The exercise of sending new rows down a given tree."""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from treetutor.data.schema import Flags
from treetutor.explain.predicting.path import RowPath
from treetutor.explain.predicting.steps import visit_caption
from treetutor.teaching.exercises.exercise_data import NO_SPLIT, ExerciseData
from treetutor.teaching.exercises.keys import make_key
from treetutor.teaching.exercises.problems.slips import advised, not_a_share
from treetutor.teaching.exercises.problems.small_trees import ID3_TREE, row_numbers
from treetutor.teaching.exercises.records import ExerciseError, Problem, Question, Slip
from treetutor.teaching.impurity.node_wording import share_formula
from treetutor.text.markup import lines, paragraph
from treetutor.text.messages import named, rich, tr


def classify(material: ExerciseData, _: np.random.Generator) -> Problem:
    tree, table = material.replay(ID3_TREE).tree, material.table
    if tree.n_nodes == 1:
        raise ExerciseError(NO_SPLIT.tr())
    new = np.flatnonzero(~material.trains)
    paths = [RowPath(tree, table.values[:, row]) for row in new]
    if len({path.prediction for path in paths}) == 1:
        raise ExerciseError(tr("With this table, the tree predicts the same class for every test row."))
    questions = [
        _prediction(path, number, int(table.targets[row]))
        for number, (path, row) in enumerate(zip(paths, new, strict=True), 1)
    ]
    accuracy = _accuracy(np.array([path.prediction for path in paths]) == table.targets[new])
    hits = (f"{{{ascii_lowercase[place]}[{int(own)}]}}" for place, own in enumerate(table.targets[new]))
    questions.append(replace(accuracy, follows=(f"({' + '.join(hits)}) / {len(new)}",)))
    statement = rich(
        "The tree was grown on {n} training rows. The table shows test rows, which the tree has not seen. "
        "The column {target} has their true classes.",
        n=tree.weight(0),
        target=named(tree.schema.target),
    )
    key = make_key("classify.statement", tree.weight(0), tree.schema.target)
    return Problem(key, material.held_out, paragraph(statement), tuple(questions), given_tree=tree)


def _prediction(path: RowPath, number: int, own_class: int) -> Question:
    classes = path.tree.schema.classes
    steps = [visit_caption(path, path.visit(node)) for node in path.nodes]
    not_predicted = rich("That is the true class of the row. The tree's prediction can be different.")
    return Question(
        make_key("classify.row", number),
        tr("Row {row}", row=number),
        rich("Which class does the tree predict for **row {row}**?", row=number),
        classes[int(path.prediction)],
        (rich("Start at the root. At each node, follow the branch that matches the row."), *steps[:-1]),
        lines(*map(paragraph, steps)),
        options=classes,
        slips=(Slip("own-class", classes[own_class], not_predicted),),
    )


def _accuracy(is_right: Flags) -> Question:
    n_right, n_rows = int(is_right.sum()), len(is_right)
    accuracy, rule = n_right / n_rows, rich("Accuracy is the share of rows that are classified correctly.")
    found = rich("Rows that are classified correctly: {rows}.", rows=row_numbers(np.flatnonzero(is_right)))
    error_rate = Slip("complement", 1 - accuracy, rich("That is the error rate."))
    return Question(
        make_key("classify.accuracy"),
        tr("Accuracy"),
        rich("What is the tree's **accuracy** on these test rows?"),
        accuracy,
        (rule, found),
        lines(paragraph(found), share_formula(tr("Accuracy"), n_right, n_rows)),
        slips=(*advised(rule, error_rate), not_a_share(n_right)),
        is_share=True,
    )
