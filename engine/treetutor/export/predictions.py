"""A second table with the model's predictions beside it."""

import pandas as pd

from treetutor.data.encoded import encode_rows
from treetutor.data.schema import Floats
from treetutor.tree.tree import Tree


def predictions_for(tree: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """For each row of a frame that `read_like` made: the prediction, then each class's probability."""
    schema = tree.schema
    outputs = tree.predict_outputs(encode_rows(schema, frame[schema.names]))
    columns: dict[str, Floats | pd.Categorical[str]] = {}
    heading, decided = f"predicted {schema.target}", tree.decide(outputs)
    if schema.is_regression:
        columns[heading] = decided
    else:
        columns[heading] = pd.Categorical.from_codes(decided.astype(int), pd.Index(schema.classes))
        columns |= {f"probability of {schema.classes[i]}": outputs[:, i] for i in schema.display_order}
    return pd.DataFrame(columns, index=frame.index)
