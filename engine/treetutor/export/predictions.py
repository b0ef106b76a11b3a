"""A second table with the model's predictions beside it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from treetutor.c50.voting import VotingModel
from treetutor.data.encoded import encode_rows, label_codes, table_of
from treetutor.data.frames import require_known_values
from treetutor.data.schema import Floats, Schema
from treetutor.data.writing import spreadsheet_csv
from treetutor.ensembles.ensemble import Ensemble
from treetutor.pruning.scores import Score, score_of
from treetutor.text.messages import all_named, named, tr
from treetutor.tree.tree import Tree


def predictions_for(predictor: Tree | VotingModel | Ensemble, frame: pd.DataFrame) -> pd.DataFrame:
    """For each row of a frame that `read_like` made: the prediction, then a share for each class.

    Raises TableError if a column has nothing in common with the one that was learned.
    """
    schema = predictor.schema
    values = encode_rows(schema, frame[schema.names])
    require_known_values(schema, frame[schema.names], values)
    outputs = predictor.predict_outputs(values)
    columns: dict[str, Floats | pd.Categorical[str]] = {}
    heading, decided = f"predicted {schema.target}", predictor.decide(outputs)
    if schema.is_regression:
        columns[heading] = decided
    else:
        columns[heading] = pd.Categorical.from_codes(decided.astype(int), pd.Index(schema.classes))
        is_vote = (
            predictor.counts_votes if isinstance(predictor, Ensemble) else isinstance(predictor, VotingModel)
        )
        share = "vote share" if is_vote else "probability"
        columns |= {f"{share} of {schema.classes[i]}": outputs[:, i] for i in schema.display_order}
    return pd.DataFrame(columns, index=frame.index)


def unseen_notes(schema: Schema, frame: pd.DataFrame) -> list[str]:
    """Write a note for each attribute that has categories which the training table lacked."""
    notes = []
    for attribute in (attribute for attribute in schema.attributes if attribute.is_category):
        cells = frame[attribute.name].dropna()
        if len(unseen := cells[label_codes(attribute.levels, pd.Categorical(cells)) < 0]):
            note = tr(
                "In {column}, {n:,} row has a new value, which is treated as missing: {values}.",
                "In {column}, {n:,} rows have new values, which are treated as missing: {values}.",
                column=named(attribute.name),
                n=len(unseen),
                values=all_named(unseen.unique()),
            )
            notes.append(note)
    return notes


class ScoredPredictions(NamedTuple):
    """The rows that have a target, encoded. A class that the tree never saw is -1, and so a mistake."""

    actual: Floats
    predicted: Floats
    score: Score


def score_predictions(
    schema: Schema, frame: pd.DataFrame, predictions: pd.DataFrame
) -> ScoredPredictions | None:
    """Score the predictions against the frame's targets. None if no row has a target."""
    if schema.target not in frame or not (known := frame[schema.target].notna().to_numpy()).any():
        return None

    def encoded(cells: "pd.Series[Any]") -> Floats:
        if schema.is_regression:
            return cells[known].to_numpy(np.float64)
        return label_codes(schema.classes, pd.Categorical(cells[known])).astype(np.float64)

    actual, predicted = encoded(frame[schema.target]), encoded(predictions.iloc[:, 0])
    weights, no_attributes = np.ones(len(actual)), np.empty((0, len(actual)))
    table = table_of(schema, no_attributes, actual, weights)
    return ScoredPredictions(actual, predicted, score_of(table, predicted, weights))


def predictions_csv(frame: pd.DataFrame, predictions: pd.DataFrame) -> bytes:
    return spreadsheet_csv(pd.concat([frame, predictions], axis=1))
