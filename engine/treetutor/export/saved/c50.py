"""A rule set or boosted trees in a saved model. As with a tree, the file gives names, never indices."""

from typing import Annotated, Any, Literal

from pydantic import Field

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleCondition, RuleSet, VotingRule
from treetutor.c50.voting import VotingModel
from treetutor.data.schema import Schema
from treetutor.export.saved.document import MODEL, SavedRecord, damaged, require
from treetutor.export.saved.tree import SavedTree, build_tree, describe_tree, is_possible
from treetutor.growing.settings import Settings
from treetutor.tree.tree import Tree

_Amount = Annotated[float, Field(ge=0)]


class _Condition(SavedRecord):
    """A rule's condition. It has either `among`, or `side` and `threshold`."""

    attribute: str
    among: list[str] | None = None
    side: Literal["<=", ">"] | None = None
    threshold: float | None = None


class _Rule(SavedRecord):
    conditions: list[_Condition] = Field(min_length=1)
    prediction: str
    cover: _Amount
    correct: _Amount


class SavedVoters(SavedRecord):
    """A rule set, or the boosted trees after the first. The model's own tree is saved apart."""

    rules: list[_Rule] | None = None
    default: str | None = None
    later_trees: list[SavedTree] | None = None


def describe_voters(voters: VotingModel) -> dict[str, Any]:
    if isinstance(voters, BoostedTrees):
        return {"later_trees": list(map(describe_tree, voters.trees[1:]))}
    assert isinstance(voters, RuleSet)
    classes = voters.schema.classes
    rules = [
        {
            "conditions": [_describe(each, voters.schema) for each in rule.requirements],
            "prediction": classes[rule.prediction],
            "cover": rule.cover,
            "correct": rule.correct,
        }
        for rule in voters.rules
    ]
    return {"rules": rules, "default": classes[voters.default]}


def _describe(requirement: RuleCondition, schema: Schema) -> dict[str, Any]:
    name = schema.names[requirement.attribute]
    if requirement.levels:
        return {"attribute": name, "among": requirement.condition(schema).levels}
    return {
        "attribute": name,
        "side": ">" if requirement.is_above else "<=",
        "threshold": requirement.threshold,
    }


def build_voters(saved: SavedVoters | None, tree: Tree, settings: Settings) -> VotingModel | None:
    schema, saved = tree.schema, saved or SavedVoters()
    found = tuple(part is not None for part in (saved.rules, saved.default, saved.later_trees))
    require(
        found == (settings.rules, settings.rules, settings.trials > 1), "its voters do not fit its settings"
    )
    require(not (any(found) and schema.is_regression), "only classes can be voted on")
    if saved.later_trees is not None:
        require(len(saved.later_trees) < settings.trials, "it has more trees than trials")
        later = [build_tree(each, schema) for each in saved.later_trees]
        is_unseen = ~tree.arrays.tallies.any(axis=0)
        are_sound = not any(
            each.arrays.tallies[:, is_unseen].any() or each.decision_rule.has_costs for each in later
        )
        require(are_sound, "a later tree has costs, or a class that no row had")
        return BoostedTrees((tree, *later))
    if saved.rules is None:
        return None
    return RuleSet(tree, tuple(_rule(each, tree) for each in saved.rules), _class(saved.default, tree))


def _class(name: str | None, tree: Tree) -> int:
    rows_of = dict(zip(tree.schema.classes, tree.arrays.tallies[0], strict=True))
    require(rows_of.get(name or "", 0) > 0, "a rule names a class that no row had")
    return tree.schema.classes.index(name)


def _rule(saved: _Rule, tree: Tree) -> VotingRule:
    require(saved.correct <= saved.cover * (1 + 1e-9), "a rule gets more rows right than it covers")
    requirements = tuple(_requirement(each, tree.schema) for each in saved.conditions)
    return VotingRule(requirements, _class(saved.prediction, tree), saved.cover, saved.correct)


def _requirement(saved: _Condition, schema: Schema) -> RuleCondition:
    require(saved.attribute in schema.names, "a rule tests an unknown attribute")
    index = schema.index_of(saved.attribute)
    attribute, among = schema.attributes[index], saved.among or []
    if attribute.is_category:
        are_sound = 0 < len(among) == len(set(among) & set(attribute.levels))
        require(
            are_sound and saved.side is None and saved.threshold is None,
            "a rule needs known values, once each",
        )
        return RuleCondition(index, tuple(map(attribute.levels.index, among)))
    if saved.threshold is None or saved.side is None or saved.among is not None:
        raise damaged(MODEL, "a rule needs a threshold and its side")
    require(is_possible(attribute, saved.threshold), "a rule has an impossible date")
    return RuleCondition(index, (), saved.threshold, saved.side == ">")
