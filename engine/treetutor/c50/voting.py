"""What a rule set and boosted trees share: they predict the class with most votes."""

from abc import ABC, abstractmethod

import numpy as np

from treetutor.data.schema import Floats, Schema
from treetutor.tree.decision_rule import DecisionRule


class VotingModel(ABC):
    """A model that predicts by votes, through the same three methods as a tree."""

    @property
    @abstractmethod
    def schema(self) -> Schema: ...

    @property
    @abstractmethod
    def decision_rule(self) -> DecisionRule: ...

    @property
    @abstractmethod
    def prior(self) -> Floats:
        """The class shares of a row on which nobody votes."""

    @abstractmethod
    def votes(self, values: Floats) -> Floats:
        """For each encoded row, the votes for each class."""

    def predict_outputs(self, values: Floats) -> Floats:
        """Each class's share of the votes."""
        votes = self.votes(values)
        totals = votes.sum(axis=1, keepdims=True)
        return np.where(totals > 0, votes / np.where(totals > 0, totals, 1), self.prior)

    def decide(self, outputs: Floats) -> Floats:
        return self.decision_rule.classes_of(outputs).astype(np.float64)

    def predict(self, values: Floats) -> Floats:
        return self.decide(self.predict_outputs(values))
