"""What is taken away from a learning run, in any format."""

from dataclasses import dataclass, field

import pandas as pd

from treetutor.data.options import Kind
from treetutor.data.table import Column, Table
from treetutor.growing.settings import Settings
from treetutor.pruning.learning import Learned
from treetutor.pruning.settings import Pruning
from treetutor.tree.tree import Tree

Label = bool | int | float | str | None


@dataclass(frozen=True, eq=False)
class Model:
    """`columns` are the reader's records, if the table came through it. `labels` are the classes in their
    own type, if an estimator knows it, with None for a class that no row had.

    `learned` and `frame` hold the training rows. They are never saved, so an opened model lacks them.
    """

    tree: Tree
    settings: Settings
    pruning: Pruning = field(default_factory=Pruning)
    columns: tuple[Column, ...] = ()
    labels: tuple[Label, ...] = ()
    learned: Learned | None = None
    frame: pd.DataFrame | None = None

    @classmethod
    def of(cls, learned: Learned, table: Table | None = None) -> "Model":
        columns, frame = (table.columns, table.frame) if table else ((), None)
        return cls(learned.tree, learned.settings, learned.pruning, columns, (), learned, frame)

    @property
    def training(self) -> Learned:
        if self.learned is None:
            raise ValueError("A saved model holds no training rows, which the working needs. Fit it again.")
        return self.learned

    @property
    def columns_to_read(self) -> tuple[Column, ...]:
        """What `read_like` needs to read a second file. Without records, the tree's schema has to do."""
        schema = self.tree.schema
        kind: Kind = "number" if schema.is_regression else "category"
        return self.columns or (
            *(Column(each.name, each.kind, labels=each.levels) for each in schema.attributes),
            Column(schema.target, kind, used=False, labels=schema.classes),
        )
