"""Bias and variance: against a tree's depth, under bagging and boosting, and beyond the training rows."""

import streamlit as st

from treetutor.teaching.limits import bias_variance
from treetutor.teaching.limits.bias_variance import LEARNING_RATE, MAX_DEPTH, N_SAMPLES, N_TREES
from treetutor.teaching.limits.extrapolation import extrapolation
from treetutor.text.messages import sentences, tr
from treetutor_app.state.link import Bounded, Param
from treetutor_app.views.limits import bias_figures as figures
from treetutor_app.views.limits.controls import depth_slider, one_view_of, run, seed, slider
from treetutor_app.widgets.controls import chart, show_progress, show_text

DEPTH = Param("limits_bias_depth", 3, Bounded(1, MAX_DEPTH))
ROWS = Param("limits_bias_rows", 60, Bounded(20, 200))
NOISE = Param("limits_bias_noise", 0.3, Bounded(0.0, 1.0))


def bias_variance_view() -> None:
    views = {
        "depth": (tr("Depth of a tree"), _depth),
        "ensembles": (tr("Bagging and boosting"), _ensembles),
        "extrapolation": (tr("Extrapolation"), _extrapolation),
    }
    one_view_of("limits_bias", views)


def _sampling() -> tuple[int, float, int]:
    return (
        slider(tr("Training rows"), ROWS),
        slider(tr("Standard deviation of the noise"), NOISE, step=0.05),
        seed(),
    )


def _method(n_rows: int) -> str:
    return tr(
        "Each blue line is a model trained on one of {n} random samples of {rows} rows, where y = sin 2πx "
        "+ noise.",
        n=N_SAMPLES,
        rows=n_rows,
    )


def _depth() -> None:
    depth, choices = depth_slider(DEPTH, (1, MAX_DEPTH)), _sampling()
    with show_progress(tr("Growing trees")):
        by_depth = run(("bias by depth", *choices), lambda: bias_variance.trees_by_depth(*choices))
    show_text(bias_variance.depth_conclusion(by_depth, depth), "lead")
    left, right = st.columns([6, 5], gap="medium")
    with left:
        chart(figures.overlaid(by_depth[depth]), "bias.trees")
    with right:
        chart(figures.error_against_depth(by_depth, depth), "bias.depths")
    meanings = tr(
        "Bias is the distance from the mean of the models to the true function. Variance is the mean "
        "squared distance from a model to the mean of the models. No model can remove the noise. Each part "
        "of the error is a mean over x."
    )
    show_text(sentences(_method(choices[0]), meanings), "aside")


def _ensembles() -> None:
    choices = _sampling()
    with show_progress(tr("Growing trees")):
        found = run(("bias of ensembles", *choices), lambda: bias_variance.ensemble_effects(*choices))
    show_text(found.conclusion, "lead")
    models = {
        tr("One full tree"): found.full_tree,
        tr("Bagging: {n} full trees", n=N_TREES): found.bagging,
        tr("One stump"): found.stump,
        tr("Boosting: {n} stumps", n=N_TREES): found.boosting,
    }
    for place, (column, (title, one)) in enumerate(zip(st.columns(4), models.items(), strict=True)):
        with column, st.container(gap=None):
            show_text(title, "title")
            chart(figures.overlaid(one, is_small=True), f"bias.models.{place}")
    chart(figures.error_of_models(models), "bias.ensembles")
    remarks = tr(
        "The orange line is their mean, and the dashed line is the true function. A stump is a tree with "
        "one split. The boosting is gradient boosting with a learning rate of {rate}.",
        rate=LEARNING_RATE,
    )
    show_text(sentences(_method(choices[0]), remarks), "aside")


def _extrapolation() -> None:
    choices = (depth_slider(DEPTH, (MAX_DEPTH,)), *_sampling())
    found = run(("extrapolation", *choices), lambda: extrapolation(*choices))
    show_text(found.conclusion, "lead")
    chart(figures.beyond_the_rows(found), "bias.extrapolation")
    show_text(
        tr(
            "The shaded area has no training rows. Every x there reaches the same leaf, which predicts the "
            "mean of its training rows. A deeper tree does not help, and neither does an ensemble of trees."
        ),
        "aside",
    )
