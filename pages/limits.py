"""Limits: small experiments on what trees find hard, and what they cannot say at all."""

from treetutor.text.messages import tr
from treetutor_app.views.limits.bias_variance import bias_variance_view
from treetutor_app.views.limits.boolean import boolean_view
from treetutor_app.views.limits.greedy import greedy_view
from treetutor_app.views.limits.instability import instability_view
from treetutor_app.views.limits.logic import formula_view, relations_view
from treetutor_app.views.limits.planes import diagonal_view, imbalance_view
from treetutor_app.widgets.player.lecture_button import lecture_button
from treetutor_app.widgets.player.playing import Tab, tabs

tabs(
    "limits_tab",
    {
        "boolean": Tab(tr("Boolean functions"), boolean_view),
        "greedy": Tab(tr("Greedy search"), greedy_view),
        "instability": Tab(tr("Instability"), instability_view),
        "bias": Tab(tr("Bias and variance"), bias_variance_view),
        "imbalance": Tab(tr("Class imbalance"), imbalance_view),
        "diagonal": Tab(tr("Diagonal boundary"), diagonal_view),
        "formula": Tab(tr("Logical formula"), formula_view),
        "relations": Tab(tr("Relations and FOIL"), relations_view),
    },
)
lecture_button()
