"""The trees side by side, and the first node where two of them differ."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

import streamlit as st

from treetutor.c50.rules.rule_set import RuleSet
from treetutor.ensembles.ensemble import Ensemble
from treetutor.explain.working import Working
from treetutor.teaching.comparison.difference_wording import (
    ComparedTree,
    difference_caption,
    identical_trees_caption,
    tree_working,
    what_differs,
)
from treetutor.teaching.comparison.first_difference import find_first_difference
from treetutor.text.messages import all_of, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import link
from treetutor_app.views.compare.models import ComparedModel, columns_for, open_button
from treetutor_app.widgets.controls import show_text, value_args
from treetutor_app.widgets.player.component import show_working
from treetutor_app.widgets.player.static_tree import show_static_tree

_PAIR = link.verbatim("compare_pair", is_view=True)


def trees_view(models: Sequence[ComparedModel]) -> None:
    """Show the pair of trees that are being compared, with their working, and then the others."""
    pair = _chosen_pair([one for one in models if one.result.fitted.is_one_tree])
    if pair:
        _show_difference(*pair)
    else:
        show_text(
            tr(
                "Choose two single trees to see where they first differ. The other tabs can compare any "
                "models."
            ),
            "aside",
        )
    others = [one for one in models if all(one is not paired for paired in pair)]
    for place, compared in zip(columns_for(len(others)), others, strict=True):
        with place:
            _show_tree(compared)
            open_button(compared, "trees")


def _chosen_pair(single_trees: Sequence[ComparedModel]) -> tuple[ComparedModel, ...]:
    pairs = {f"{a.slot.letter}{b.slot.letter}".lower(): (a, b) for a, b in combinations(single_trees, 2)}
    usual = max(pairs, key=lambda letters: any(one.slot.is_by_hand for one in pairs[letters]), default="")
    chosen = _PAIR.get() if _PAIR.get() in pairs else usual
    if len(pairs) > 1:
        st.segmented_control(
            tr("Trees to compare"),
            list(pairs),
            format_func=lambda letters: all_of(letters.upper()).text,
            required=True,
            label_visibility="collapsed",
            **value_args(f"{_PAIR.name}.{'.'.join(pairs)}", chosen, _PAIR.set),
        )
    return pairs.get(chosen, ())


def _show_difference(first: ComparedModel, second: ComparedModel) -> None:
    pair, fits = (first, second), (first.result.fitted, second.result.fitted)
    difference = shared(
        digest("parting", first.result.key, second.result.key),
        lambda: find_first_difference(fits[0].trees[0], fits[1].trees[0]),
    )
    sides = []
    if difference is None:
        show_text(identical_trees_caption((first.slot.name, second.slot.name)), "lead")
        show_text(
            tr("They may still have different thresholds, or treat missing values differently."), "aside"
        )
    else:
        sides = [
            ComparedTree(tr("Tree {letter}", letter=one.slot.letter), Working(one.result.fitted.replay, node))
            for one, node in zip(pair, difference.nodes, strict=True)
        ]
        with st.container(gap=None):
            show_text(difference_caption(*sides), "lead")
            show_text(what_differs(sides[0], sides[1], difference.n_agreed))
    for at, (place, compared) in enumerate(zip(columns_for(2), pair, strict=True)):
        with place:
            _show_tree(compared, difference.nodes[at] if difference else None)
            if sides:
                key = digest("side", [(one.slot.letter, one.result.key) for one in pair], at)
                show_working(
                    shared(key, partial(tree_working, sides[at], sides[1 - at])), f"compare.side.{at}"
                )
            open_button(compared, "trees")


def _show_tree(compared: ComparedModel, highlighted: int | None = None) -> None:
    fitted, facts = compared.result.fitted, [compared.remarks, compared.result.fitted.size]
    if isinstance(fitted.model, RuleSet):
        facts.append(tr("made from this tree"))
    elif not fitted.is_one_tree:
        fits_residuals = isinstance(fitted.model, Ensemble) and fitted.model.fits_residuals
        facts.append(tr("first tree, fitted to residuals") if fits_residuals else tr("first tree"))
    name = compared.slot.name
    show_static_tree(fitted.trees[0], name, f"still.{name}", " · ".join(filter(None, facts)), highlighted)
