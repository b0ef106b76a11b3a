"""The charts beneath the pruning player, which follow its step."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from treetutor.explain.pruning.sections import alpha_source
from treetutor.explain.scores import Scores, rows_of
from treetutor.pruning.cost_complexity.alpha_path import AlphaPath
from treetutor.pruning.curves import size_curve
from treetutor.pruning.learning import cross_validated_path, learn
from treetutor.pruning.roles import Role, TooFewRowsError
from treetutor.text.messages import all_of, sentences, tr
from treetutor.text.numbers import format_count, format_number
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import cached_view, digest, shared
from treetutor_app.state.settings import PRUNING
from treetutor_app.state.study import Study
from treetutor_app.views.prune.by_hand import STEP
from treetutor_app.views.prune.figures import cross_validated_sizes, error_against_size
from treetutor_app.widgets.controls import chart, show_progress, show_text
from treetutor_app.widgets.player.playing import LAST
from treetutor_app.widgets.sidebar.pruning_settings import choose_size_by
from treetutor_app.widgets.sidebar.tree_banners import folds_remark

_CP_COLUMNS = {"cp": "CP", "nsplit": "nsplit", "rel_error": "rel error", "xerror": "xerror", "xstd": "xstd"}


def size_view(study: Study, tree: Tree, scores: Scores) -> None:
    curve = shared(digest("size curve", study.key), lambda: size_curve(study.learned))
    errors = {role: score.loss for role, score in scores.items()}
    cached_view(
        digest("size", study.key, tree.n_leaves, errors),
        lambda: chart(error_against_size(study.data.schema, curve, tree.n_leaves, errors), "size"),
    )
    remarks = sentences(
        tr("Pruning moves from right to left. The chart continues past the pruned tree, down to one leaf."),
        tr("The errors are measured on {rows}.", rows=all_of(map(rows_of, scores, scores.values()))),
        tr("The test rows are not used for any decision.") if Role.TEST in scores else "",
        tr("Training error alone cannot show overfitting. Choose a test split in the sidebar.")
        if len(scores) == 1
        else "",
    )
    show_text(remarks, "aside")


def _folds_text(n_folds: int) -> str:
    return tr("The errors come from {folds}-fold cross-validation on the training rows.", folds=n_folds)


def depth_view(study: Study, tree: Tree) -> None:
    scores = study.learned.depth_scores
    assert scores is not None
    names, folded = (
        [tr("depth {depth}", depth=depth) for depth in range(len(scores.leaves))],
        scores.cross_validated,
    )
    schema, by_cost = study.data.schema, bool(study.settings.costs)
    drawn = cross_validated_sizes(schema, scores.leaves, names, folded, scores.chosen, tree.n_leaves, by_cost)
    chart(drawn, "depths")
    show_text(_folds_text(folded.n_folds), "aside")
    folds_remark(study)


def alpha_view(study: Study, tree: Tree) -> None:
    try:
        path = _path(study)
    except TooFewRowsError as error:
        show_text(str(error), "notice")
        return
    assert path.cross_validated is not None
    is_in_use, names = study.learned.path is not None, [f"α {format_number(alpha)}" for alpha in path.alphas]
    chosen = path.chosen if is_in_use else None
    schema, folded, by_cost = study.data.schema, path.cross_validated, bool(study.settings.costs)
    drawn = cross_validated_sizes(schema, path.leaves, names, folded, chosen, tree.n_leaves, by_cost)
    # A new key for each tree drops the last click, so that any point can be clicked again.
    clicks = chart(drawn, f"alpha.{study.key}", on_select="rerun", selection_mode="points").selection.points
    for click in clicks:
        if click["x"] in path.leaves:
            _pick(study, path, path.leaves.tolist().index(click["x"]))
            st.rerun()
    remarks = sentences(
        _folds_text(folded.n_folds),
        tr("Click a point to use its tree."),
        alpha_source(study.learned)
        if is_in_use
        else tr("That changes the method to cost-complexity pruning."),
        tr("As in rpart, the path ends at cp. Lower cp to see larger trees.")
        if study.learned.follows_rpart
        else "",
    )
    show_text(remarks, "aside")
    folds_remark(study)
    show_text(tr("The cp table, as rpart prints it. Errors are relative to a tree with one leaf."), "title")
    st.dataframe(_cp_table(path, study.learned.grown, chosen), hide_index=True)


def _path(study: Study) -> AlphaPath:
    with show_progress(tr("Cross-validating")) as progress:

        def make() -> AlphaPath:
            learned = study.learned
            if learned.path is None:
                pruning = replace(study.pruning, method="cost_complexity", cut=(), restored=())
                table, roles = study.data.encoded, learned.roles
                learned = learn(table, study.settings, pruning, roles, grown=learned, progress=progress)
            return cross_validated_path(learned, progress=progress)

        return shared(digest("alpha path", study.unedited), make)


def _pick(study: Study, path: AlphaPath, index: int) -> None:
    pruning = study.pruning
    rule, unit = ("ccp_alpha", 1.0) if pruning.cp is None else ("cp", float(path.risks[0]) or 1.0)
    exact = path.alpha_for(index) / unit
    rounded = (float(f"{exact:.{digits}g}") for digits in range(2, 17))
    value = next((one for one in rounded if replace(path, alpha=one * unit).chosen == index), exact)
    PRUNING["method"].set("cost_complexity")
    # A given α would otherwise switch to scikit-learn's risk, and with it to another path.
    PRUNING["risk"].set(pruning.risk_used)
    choose_size_by(rule, value)
    STEP.set(LAST)


def _cp_table(path: AlphaPath, grown: Tree, chosen: int | None) -> pd.DataFrame:
    columns = {
        tr("Leaves"): [
            tr("{leaves} (chosen)", leaves=n) if i == chosen else format_count(n)
            for i, n in enumerate(path.leaves.tolist())
        ],
        "α": [format_number(alpha, 4) for alpha in path.alphas],
    }
    for name, values in path.cp_table().items():
        columns[_CP_COLUMNS[name]] = [
            format_count(v) if name == "nsplit" else format_number(v, 5) for v in values.tolist()
        ]
    if grown.nodes["n_children"].max() > 2:
        del columns["nsplit"]  # rpart's is the leaves less one, which holds only for two-way splits
    return pd.DataFrame(columns)
