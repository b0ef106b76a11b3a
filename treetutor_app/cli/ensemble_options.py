"""The options of ensembles, and how they and a tree's options become an ensemble's settings."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal

from treetutor.ensembles.methods import METHODS
from treetutor.ensembles.settings import (
    BoostingCuts,
    EnsembleSettings,
    ErrorScale,
    LossName,
    MedianRule,
    Start,
    Voting,
)
from treetutor.text.messages import tr
from treetutor_app.cli.options import TreeOptions, flag, option_help

Loss = Literal[LossName, ErrorScale]


@dataclass(frozen=True)
class EnsembleOptions:
    """The command line's ensemble options. None leaves a choice to the method."""

    n_estimators: Annotated[int | None, option_help("An ensemble's trees, or rounds of boosting.")] = None
    n_jobs: Annotated[int | None, option_help("Threads to use. Default: one for each core.")] = None
    bootstrap: Annotated[bool | None, option_help("Whether a forest draws rows with replacement.")] = None
    max_samples: Annotated[int | None, option_help("The rows drawn for each tree of a forest.")] = None
    voting: Annotated[Voting | None, option_help("How a forest combines its trees' classes.")] = None
    learning_rate: Annotated[
        float | None,
        option_help("Default: 1 for AdaBoost, 0.1 for gradient boosting, 0.3 for Newton boosting."),
    ] = None
    half: Annotated[bool | None, option_help("Whether AdaBoost's alpha is halved, as in many books.")] = None
    loss: Annotated[Loss | None, option_help("Gradient boosting's, or the last three for AdaBoost.R2.")] = (
        None
    )
    cuts: Annotated[BoostingCuts | None, option_help("Whether boosting puts numbers into 255 bins.")] = None
    start: Annotated[Start | None, option_help("Gradient boosting's initial prediction.")] = None
    subsample: Annotated[float | None, option_help("The share of rows in a round of gradient boosting.")] = (
        None
    )
    alpha: Annotated[float | None, option_help("The quantile at which Huber's loss turns linear.")] = None
    leaf_median: Annotated[MedianRule | None, option_help("A leaf's median of an even number of rows.")] = (
        None
    )
    n_iter_no_change: Annotated[
        int | None, option_help("Stop after so many rounds without a lower loss.")
    ] = None
    validation_fraction: Annotated[
        float | None, option_help("The share of rows that measures that loss.")
    ] = None
    tol: Annotated[float | None, option_help("How much lower it has to be.")] = None
    reg_lambda: Annotated[float | None, option_help("Newton boosting: added to each H. Default: 1.")] = None
    reg_alpha: Annotated[float | None, option_help("Newton boosting: taken off the size of each G.")] = None
    gamma: Annotated[float | None, option_help("Newton boosting: the minimum gain of a split.")] = None
    min_child_weight: Annotated[
        float | None, option_help("Newton boosting: a leaf's minimum H. Default: 1.")
    ] = None
    colsample_bytree: Annotated[
        float | None, option_help("Newton boosting: each tree's share of attributes.")
    ] = None
    base_score: Annotated[float | None, option_help("Newton boosting: the initial prediction.")] = None

    @property
    def threads(self) -> int:
        return -1 if self.n_jobs is None else self.n_jobs

    def for_engine(self, learning: TreeOptions) -> EnsembleSettings | None:
        """Make the ensemble's settings, or None for a single tree. An option without effect is refused."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        method = str(learning.algorithm).replace("-", "_")
        if method not in METHODS:
            if given:
                option = flag(next(iter(given)))
                raise ValueError(
                    tr("`{option}` is for ensembles. Choose one with `--algorithm`.", option=option)
                )
            return None
        settings_type = METHODS[method].settings
        given |= {name: value for name, value in vars(learning).items() if value is not None}
        given["random_state"] = given.pop("seed", 0)
        known = {field.name for field in fields(settings_type)}
        for name in given:
            if name not in known and name not in ("algorithm", "n_jobs"):
                raise ValueError(
                    tr(
                        "`{option}` does not apply to `{algorithm}`.",
                        option=flag(name),
                        algorithm=str(learning.algorithm),
                    )
                )
        given["method"] = method
        return settings_type(**{name: value for name, value in given.items() if name in known})
