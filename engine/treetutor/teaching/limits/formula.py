"""A tree as a formula of propositional logic: an OR of the paths that lead to one class."""

from dataclasses import dataclass

from treetutor.data.encoded import EncodedTable
from treetutor.explain.rules import Rule, rules_of
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.scoring import UnsuitableTableError, require_classes
from treetutor.text.markup import NOTHING, RichText, heading, joined, lines, note, paragraph, strong
from treetutor.text.messages import named, rich, tr
from treetutor.tree.tree import Tree

MOST_LEAVES = 2000
_MOST_TERMS_WRITTEN = 12


@dataclass(frozen=True, eq=False)
class Formula:
    """A tree's rules for one class: `terms` are the paths that end in `label`, and `others` the rest."""

    tree: Tree
    label: str
    terms: tuple[Rule, ...]
    others: tuple[Rule, ...]
    has_missing_values: bool

    @property
    def conclusion(self) -> RichText:
        name = named(self.label)
        if not self.terms:
            return rich("No leaf predicts {name}, so its formula is always false.", name=name)
        if not self.others:
            return rich("Every leaf predicts {name}, so its formula is always true.", name=name)
        return rich(
            "A tree can be written as a logical formula. This tree has {n} path that predicts {name}, and "
            "a path is an AND of conditions.",
            "A tree can be written as a logical formula. This tree has {n} paths that predict {name}, so "
            "its formula is an OR of {n} terms.",
            n=len(self.terms),
            name=name,
        )

    def written(self) -> RichText:
        return lines(
            heading(
                tr(
                    "The tree predicts {target} = {name} exactly when:",
                    target=self.tree.schema.target,
                    name=self.label,
                )
            ),
            _one_a_line([_conjunction(rule) for rule in self.terms], "∨", tr("False")),
            heading(tr("The same formula, written from the other leaves:")),
            _one_a_line([f"¬{_conjunction(rule)}" for rule in self.others], "∧", tr("True")),
            note(
                tr(
                    "∧ means AND, ∨ means OR, and ¬ means NOT. An OR of ANDs is called disjunctive normal "
                    "form."
                )
            ),
            note(
                tr(
                    "The formula is for rows without missing values. Other rows are divided among the "
                    "branches."
                )
            )
            if self.has_missing_values
            else NOTHING,
        )


def formula_of(table: EncodedTable, depth: int, label: str) -> Formula:
    """Grow an ID3 tree and write it as a formula for `label`, or for the first class if that names none."""
    require_classes(table)
    schema, tree = table.schema, grow(table, Settings("id3", max_depth=depth))
    if tree.n_leaves > MOST_LEAVES:
        raise UnsuitableTableError(
            tr(
                "This tree has {n:,} leaves, but a formula is written for at most {maximum:,}.",
                n=tree.n_leaves,
                maximum=MOST_LEAVES,
            )
        )
    label = label if label in schema.classes else schema.classes[schema.display_order[0]]
    rules = rules_of(tree)
    terms = tuple(rule for rule in rules if rule.prediction == label)
    others = tuple(rule for rule in rules if rule.prediction != label)
    return Formula(tree, label, terms, others, table.has_missing_values)


def _conjunction(rule: Rule) -> str:
    return f"({' ∧ '.join(map(str, rule.clauses)) or tr('True')})"


def _one_a_line(terms: list[str], sign: str, if_none: str) -> RichText:
    shown = terms[:_MOST_TERMS_WRITTEN] or [if_none]
    if len(terms) > len(shown):
        shown.append(tr("and {n} more", n=len(terms) - len(shown)))
    return lines(paragraph(shown[0]), *(paragraph(joined([strong(sign), term], " ")) for term in shown[1:]))
