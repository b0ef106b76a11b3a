"""What a user may set about pruning. None means the method's own choice."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

from treetutor.data.schema import Schema
from treetutor.growing.settings import Settings, require_at_least, require_one_of
from treetutor.text.messages import tr

Method = Literal["default", "none", "reduced_error", "pessimistic", "cost_complexity", "depth"]
Formula = Literal["j48", "normal", "binomial"]
EqualErrorRule = Literal["prune", "keep"]
Risk = Literal["errors", "impurity"]
Choice = Literal["minimum", "one_standard_error"]


@dataclass(frozen=True)
class Pruning:
    method: Method = "default"
    early_stopping: bool = False  # refuse a split that does not lower the validation error

    confidence: float = 0.25
    subtree_raising: bool = True
    global_pruning: bool = True  # C5.0's second pass
    formula: Formula = "j48"
    z: float | None = None  # for the normal formula, in place of the z that the confidence gives

    equal_error: EqualErrorRule = "prune"
    validation_share: float = 1 / 3  # of the training rows, when no validation rows are given

    risk: Risk | None = None  # impurity with `ccp_alpha`, otherwise errors
    cp: float | None = None  # rpart's: α as a share of the root's risk
    ccp_alpha: float | None = None  # scikit-learn's: α itself
    choice: Choice | None = None  # with `cp` or `ccp_alpha`, None takes that value as it is
    folds: int = 10
    seed: int = 0

    restored: tuple[int, ...] = ()  # by hand, after the method; nodes are named by their `origin`
    cut: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        require_one_of(self, method=Method, formula=Formula, equal_error=EqualErrorRule)
        require_one_of(self, risk=Risk, choice=Choice)
        require_one_of(self, early_stopping=Literal[True, False], subtree_raising=Literal[True, False])
        require_one_of(self, global_pruning=Literal[True, False])
        require_at_least(self, z=0.0, cp=0.0, ccp_alpha=0.0, folds=2, seed=0)
        if not (isinstance(self.confidence, Real) and 0 < self.confidence <= 0.5):
            raise ValueError(f"confidence must be above 0 and at most 0.5, not {self.confidence!r}.")
        if not (isinstance(self.validation_share, Real) and 0 < self.validation_share < 1):
            raise ValueError(f"validation_share must be between 0 and 1, not {self.validation_share!r}.")
        if self.cp is not None and self.ccp_alpha:
            raise ValueError(tr("cp and ccp_alpha are two ways to give the same α. Set only one."))
        for name in ("restored", "cut"):
            object.__setattr__(self, name, _node_numbers(name, getattr(self, name)))

    def method_for(self, settings: Settings, schema: Schema) -> Method:
        """The method, with "default" replaced by what it stands for."""
        if self.method != "default":
            return self.method
        if self.cp is not None or self.ccp_alpha:
            return "cost_complexity"
        return "pessimistic" if settings.preset.prunes_itself and not schema.is_regression else "none"

    @property
    def risk_used(self) -> Risk:
        return self.risk or ("impurity" if self.ccp_alpha is not None and self.cp is None else "errors")

    @property
    def choice_used(self) -> Choice | None:
        """How cross-validation picks a tree, or None when α is given."""
        if self.method == "depth":
            return self.choice or "minimum"
        is_given = self.cp is not None or self.ccp_alpha is not None
        return self.choice or (None if is_given else "one_standard_error")

    @property
    def needs_validation_rows(self) -> bool:
        return self.early_stopping or self.method == "reduced_error"

    def follows_rpart(self, settings: Settings) -> bool:
        return self.cp is not None and settings.algorithm == "cart"


def _node_numbers(name: str, nodes: object) -> tuple[int, ...]:
    if isinstance(nodes, tuple | list) and all(isinstance(n, Integral) and int(n) >= 0 for n in nodes):
        return tuple(map(int, nodes))
    raise ValueError(f"{name} must be a list of node numbers, not {nodes!r}.")
