"""A note about a tie agrees with the table that it sits under, and with the prediction."""

import re
from dataclasses import replace

import numpy as np
import pytest

from pruning.tables import builtin
from treetutor.data.schema import Schema
from treetutor.ensembles.forest import fit_forest
from treetutor.ensembles.settings import ForestSettings
from treetutor.explain.ensembles.wording import wording_of
from treetutor.explain.forest.votes import ForestVotes, vote_working


def column_of(text, classes, column):
    """The figures that a table in plain text gives each class."""
    cells = (re.split(" {2,}", line) for line in text.splitlines())
    return {row[0]: float(row[column]) for row in cells if row[0] in classes}


def check_note(text, classes, column, how, winner):
    figures = column_of(text, classes, column)
    largest = [name for name in classes if figures.get(name) == max(figures.values())]
    found = re.search(rf"^(.*){how}\. The tie goes to “(\w+)”, (.*)\.$", text, re.M)
    assert winner == largest[0]
    assert bool(found) == (len(largest) > 1)
    if found:
        assert set(largest) <= set(re.findall("“(.*?)”", found[1])) or "more" in found[1]
        assert found.group(2, 3) == (winner, "the class that comes first in the table's own order")
    return bool(found)


@pytest.mark.parametrize("voting", ["majority", "average"])
def test_forest_and_predict_name_the_winner_of_a_tie_that_is_listed_second(voting):
    in_the_book = builtin("playtennis")
    # As an upload has it: its first row says No.
    schema = replace(in_the_book.schema, classes=("No", "Yes"))
    table = replace(in_the_book, schema=schema, targets=1 - in_the_book.targets)
    classes, n_ties = table.schema.classes, 0
    assert [classes[code] for code in table.schema.display_order] == ["Yes", "No"]
    for seed in range(4):
        forest = fit_forest(
            table, ForestSettings(method="bagging", n_estimators=4, voting=voting, random_state=seed)
        )
        for row, code in enumerate(forest.predict(table.values).astype(int)):
            votes = vote_working(ForestVotes.of(forest, table.values, row, 4)).text
            n_ties += check_note(votes, classes, 1, "same number of votes", classes[code])
            working = wording_of(forest).prediction(table.values[:, row])
            check_note(working.result_working().text, classes, 2, "", classes[code])
            assert f"For the class “{classes[code]}”" in working.result_working().text
            assert f"predicts “{classes[code]}”" in working.result_caption().text
    assert n_ties


def test_classes_that_tie_on_votes_have_rows_however_many_classes_there_are():
    random, classes, n_ties = np.random.default_rng(0), tuple("ABCDEFGHI"), 0
    for _ in range(100):
        ballot = ForestVotes(Schema((), "y", classes), random.dirichlet(np.ones(9) * 5, 4))
        text = vote_working(ballot).text
        n_ties += check_note(text, classes, 1, "same number of votes", classes[ballot.by_majority])
        check_note(text, classes, 2, "same mean probability", classes[ballot.by_average])
    assert n_ties > 20


def test_a_narrow_lead_does_not_look_like_a_tie():
    ballot = ForestVotes(Schema((), "y", ("No", "Yes")), np.array([[0.4998, 0.5002]]))
    assert column_of(vote_working(ballot).text, ("No", "Yes"), 2) == {"Yes": 0.5002, "No": 0.4998}
