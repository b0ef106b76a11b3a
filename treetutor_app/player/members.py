"""One member of an ensemble being grown, as a story for the player."""

from treetutor.ensembles.ensemble import Ensemble
from treetutor.ensembles.gradient_boosting import GradientBoosting
from treetutor_app.player.growth import GrowthStory


def member_title(ensemble: Ensemble, number: int) -> str:
    """Counted from 1, as on every page."""
    in_round, column = divmod(number, ensemble.trees_per_round)
    if isinstance(ensemble, GradientBoosting) and ensemble.trees_per_round > 1:
        return f"Round {in_round + 1}: {ensemble.schema.classes[ensemble.classes[column]]}"
    return f"Tree {number + 1}"


class MemberStory(GrowthStory):
    def __init__(self, key: str, ensemble: Ensemble, number: int) -> None:
        replay = ensemble.replay(number)
        super().__init__(key, replay, replay, one_step_a_node=False, detailed=False)
