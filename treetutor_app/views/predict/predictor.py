"""What the Predict page predicts with: the finished tree, C5.0's rules or trees, or an ensemble."""

from dataclasses import dataclass

import numpy as np

from treetutor.c50.voting import VotingModel
from treetutor.data.encoded import EncodedTable
from treetutor.data.schema import Integers
from treetutor.ensembles.ensemble import Ensemble
from treetutor.pruning.roles import Role
from treetutor.tree.tree import Tree
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.study import LoadedTable, Study


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted model and its table. `roles` says what each of the table's rows was used for.

    A model from a file has a `file_name` and no roles, since its training rows are not known.
    """

    key: str
    data: LoadedTable
    model: Tree | VotingModel | Ensemble
    trees: tuple[Tree, ...]
    roles: Integers | None
    training: EncodedTable
    file_name: str = ""

    @classmethod
    def of_tree(cls, study: Study) -> "Predictor":
        learned = study.learned
        return cls(study.key, study.data, learned.predictor, (learned.tree,), learned.roles, learned.table)

    @classmethod
    def of_ensemble(cls, study: EnsembleStudy) -> "Predictor":
        """Wrap an ensemble. Rows that early stopping set aside count as validation rows."""
        uses = [study.ensemble.training.weights > 0, study.rows.training.weights > 0]
        roles = np.select(uses, [Role.TRAINING, Role.VALIDATION], Role.TEST)
        return cls(
            study.key, study.data, study.ensemble, study.ensemble.trees, roles, study.ensemble.training
        )
