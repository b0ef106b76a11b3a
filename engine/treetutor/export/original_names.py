"""A model of a translated table, put back into the names that are the same in every language."""

from dataclasses import replace

from treetutor.c50.boosting import BoostedTrees
from treetutor.c50.rules.rule_set import RuleSet
from treetutor.export.model import AnyModel, EnsembleModel, Model
from treetutor.tree.tree import Tree


def with_original_names(model: AnyModel) -> AnyModel:
    """Rename what code and saved models hold. The result has no training rows."""
    schema = model.predictor.schema
    if not schema.translation:
        return model
    names = schema.translation.inverse
    columns = tuple(column.renamed(names) for column in model.columns)

    def renamed(tree: Tree) -> Tree:
        return replace(tree, schema=tree.schema.renamed(names))

    if isinstance(model, EnsembleModel):
        trees = tuple(map(renamed, model.ensemble.trees))
        return EnsembleModel(
            replace(model.ensemble, schema=schema.original, trees=trees, table=None), columns
        )
    voters = model.voters
    if isinstance(voters, RuleSet):
        voters = replace(voters, tree=renamed(voters.tree))
    elif isinstance(voters, BoostedTrees):
        voters = replace(voters, trees=tuple(map(renamed, voters.trees)))
    settings = model.settings.renamed(names, schema.target)
    return Model(renamed(model.tree), settings, model.pruning, columns, voters=voters)
