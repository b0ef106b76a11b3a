"""The interface through which pages and documents get a method's own wording."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import ClassVar, Generic

import numpy as np

from treetutor.data.schema import Floats
from treetutor.ensembles.ensemble import Ensemble, EnsembleT
from treetutor.ensembles.methods import METHODS
from treetutor.explain.ensembles.prediction import PredictionWorking
from treetutor.growing.replay import Replay
from treetutor.text.markup import NOTHING, RichText
from treetutor.text.messages import Message, tr

_MOST_ROUNDS_LISTED = 12


@dataclass(frozen=True)
class EnsembleWording(ABC, Generic[EnsembleT]):
    """Describes a fitted ensemble and its trees. Each method has a subclass in its folder of `explain`."""

    prediction_type: ClassVar[type[PredictionWorking]]

    ensemble: EnsembleT

    @abstractmethod
    def summary(self) -> Iterator[str]:
        """The first lines of the text export: what the ensemble is, and how it did as it grew."""

    @abstractmethod
    def training_note(self, replay: Replay) -> RichText:
        """Say which rows, weights or targets a tree learned from."""

    def leaf_note(self, number: int, node: int) -> RichText:
        """Say what the ensemble takes from a leaf, if that is not the leaf's own prediction."""
        return NOTHING

    def node_labels(self, number: int) -> list[str] | None:
        """What to draw on each node of a tree, if not its own prediction."""
        return None

    def prediction(self, values: Floats, unseen: Mapping[int, str] | None = None) -> PredictionWorking:
        """Work out the prediction for one row, tree by tree."""
        return self.prediction_type(self.ensemble, values, unseen)

    def title(self, algorithm: str | Message, size: str) -> str:
        """The first line of the summary."""
        return tr(
            "{algorithm} for {target}: {size}",
            algorithm=algorithm,
            target=self.ensemble.schema.target,
            size=size,
        )

    def rounds_listed(self) -> list[int]:
        """A few rounds for the summary, evenly spaced."""
        n_rounds = self.ensemble.n_rounds
        return [round(at) for at in np.linspace(0, n_rounds - 1, min(n_rounds, _MOST_ROUNDS_LISTED))]


def wording_of(ensemble: Ensemble) -> EnsembleWording:
    wording: type[EnsembleWording] = resolve_name(
        ensemble.wording or METHODS[ensemble.settings.method].wording
    )
    return wording(ensemble)
