"""A tree as a formula of propositional logic: an OR of the paths that lead to one class."""

from dataclasses import dataclass

from treetutor.data.encoded import EncodedTable
from treetutor.explain.rules import Rule, rules_of
from treetutor.growing.grower import grow
from treetutor.growing.settings import Settings
from treetutor.teaching.limits.scoring import UnsuitableTableError, require_classes
from treetutor.text.markup import NOTHING, RichText, heading, joined, lines, note, paragraph, say, strong
from treetutor.text.numbers import counted, format_count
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
    has_gaps: bool

    @property
    def conclusion(self) -> RichText:
        label = strong(self.label)
        if not self.terms:
            return say("No leaf says {}, so its formula is simply false.", label)
        if not self.others:
            return say("Every leaf says {}, so its formula is simply true.", label)
        return say(
            "This tree is a formula: it says {} on {}, and each test compares one cell with constants.",
            label,
            counted(len(self.terms), "path"),
        )

    def written(self) -> RichText:
        claim = say("{} = {}", self.tree.schema.target, self.label)
        return lines(
            heading(say("{} exactly when", claim)),
            _one_a_line([_conjunction(rule) for rule in self.terms], "∨", "false"),
            heading("Or, by ruling out every other leaf"),
            _one_a_line([say("¬{}", _conjunction(rule)) for rule in self.others], "∧", "true"),
            note("∧ is and, ∨ is or, ¬ is not. An or of ands is called disjunctive normal form."),
            note("This holds for rows with no missing value; the others are shared among the branches.")
            if self.has_gaps
            else NOTHING,
        )


def formula_of(table: EncodedTable, depth: int, label: str) -> Formula:
    """Grow an ID3 tree and write it as a formula for `label`, or for the first class if that names none."""
    require_classes(table)
    schema, tree = table.schema, grow(table, Settings("id3", max_depth=depth))
    if tree.n_leaves > MOST_LEAVES:
        raise UnsuitableTableError(
            f"A formula is written for at most {MOST_LEAVES:,} leaves; this tree has {tree.n_leaves:,}."
        )
    label = label if label in schema.classes else schema.classes[schema.display_order[0]]
    rules = rules_of(tree)
    terms = tuple(rule for rule in rules if rule.prediction == label)
    others = tuple(rule for rule in rules if rule.prediction != label)
    return Formula(tree, label, terms, others, table.has_gaps)


def _conjunction(rule: Rule) -> RichText:
    return say("({})", joined(map(str, rule.clauses), " ∧ ") if rule.clauses else "true")


def _one_a_line(terms: list[RichText], sign: str, if_none: str) -> RichText:
    shown = terms[:_MOST_TERMS_WRITTEN] or [say(if_none)]
    if len(terms) > len(shown):
        shown.append(say("… and {} more", format_count(len(terms) - len(shown))))
    return lines(paragraph("{}", shown[0]), *(paragraph("{} {}", strong(sign), term) for term in shown[1:]))
