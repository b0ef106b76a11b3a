"""Newton boosting's view of how LightGBM differs: leaf-wise beside level-wise, and bins beside exact cuts."""

import numpy as np
import streamlit as st

from treetutor.drawing.palette import ACCENT, NEUTRAL
from treetutor.explain.ensembles.boosting import format_short
from treetutor.explain.newton.growth import cuts_between_bins, exact_root, level_wise_and_leaf_wise
from treetutor.explain.newton.nodes import NewtonWorking
from treetutor.text.messages import named, sentences, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state.ensembles import EnsembleStudy
from treetutor_app.state.link import Bounded, Param
from treetutor_app.widgets.charts import style
from treetutor_app.widgets.controls import bounds, chart, param_args, show_text
from treetutor_app.widgets.player.static_tree import show_static_tree

_BINS = Param("boost_bins", 8, Bounded(2, 64), is_view=True)
_MOST_LEVELS, _MOST_POINTS = 3, 1000


def growth_view(study: EnsembleStudy, number: int) -> None:
    """Grow the tree with this number in other ways, from the same gradients and Hessians."""
    member = shared(digest("newton member", study.key, number), lambda: study.ensemble.member(number))
    depth = min(max(member.settings.max_depth or _MOST_LEVELS, 2), _MOST_LEVELS)
    trees = shared(digest("growth", study.key, number), lambda: level_wise_and_leaf_wise(member, depth))
    gains = [format_short(float(tree.gains.sum()), 3) for tree in trees]
    lesson = tr(
        "XGBoost splits every node of a level before it goes deeper. LightGBM always splits the leaf with "
        "the highest gain. Both trees have the same gradients and the same number of leaves."
    )
    same = tr("Here both ways gain the same. They differ more on a larger table.")
    show_text(sentences(lesson, same * (gains[0] == gains[1])))
    titles = tr("Level-wise"), tr("Leaf-wise")
    columns = st.container(key="growth-orders").columns(2)
    for place, (column, tree) in enumerate(zip(columns, trees, strict=True)):
        with column:
            facts = tr("depth {depth} · total gain {gain}", depth=tree.depth, gain=gains[place])
            show_static_tree(tree, titles[place], f"growth.{place}", facts)
    _bins(shared(digest("exact root", study.key, number), lambda: exact_root(member)))


def _bins(root: NewtonWorking) -> None:
    show_text(tr("Exact cuts and bins, at the root"), "title")
    numeric = [one for one in root.splits if one.index in root.schema.numeric and not one.isolates_missing]
    if not numeric:
        show_text(tr("Bins are for numeric attributes, and none of those has a split at this root."), "aside")
        return
    index, attribute = numeric[0].index, root.schema.attributes[numeric[0].index]
    help = tr("This changes only the chart. With bins, the model itself uses at most 255, as LightGBM does.")
    n_bins = st.slider(tr("Number of bins"), help=help, width=360, **bounds(_BINS), **param_args(_BINS))
    thresholds, gains = root.cut_gains(index, numeric[0].default_branch)
    values = root.replay.table.values[index, root.rows]
    is_edge = np.isin(thresholds, cuts_between_bins(values, thresholds, n_bins))
    drawn = is_edge | (gains == gains.max()) | (np.arange(len(gains)) % (1 + len(gains) // _MOST_POINTS) == 0)
    x, dots = style.on_axis(attribute, thresholds), {"color": ACCENT, "size": 11}
    traces = [
        style.curve(
            x[drawn], gains[drawn], tr("Exact cuts"), {"color": NEUTRAL}, "lines+markers", marker={"size": 4}
        ),
        style.points(x[is_edge], gains[is_edge], tr("Cuts between bins"), dots),
    ]
    axes = {"xaxis": style.attribute_axis(root.schema, attribute), "yaxis": style.axis(tr("Gain"))}
    chart(style.figure_of(traces, 300, **axes), "bins")
    exact = tr(
        "For {attribute}, the exact method has {n} threshold to choose from, and gains {gain}.",
        "For {attribute}, the exact method has {n} thresholds to choose from, and gains {gain}.",
        attribute=named(attribute.name),
        n=len(gains),
        gain=format_short(gains.max(), 3),
    )
    binned = tr(
        "Bins of about equally many rows leave {n} threshold, and gain {gain}.",
        "Bins of about equally many rows leave {n} thresholds, and gain {gain}.",
        n=int(is_edge.sum()),
        gain=format_short(gains[is_edge].max(initial=0), 3),
    )
    show_text(sentences(exact, binned, tr("On a large table, bins are much faster.")), "aside")
