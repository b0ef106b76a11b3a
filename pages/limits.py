"""Limits: small experiments on what trees find hard, and what they cannot say at all."""

from treetutor_app.views.limits.boolean import boolean_view
from treetutor_app.views.limits.greedy import greedy_view
from treetutor_app.views.limits.instability import instability_view
from treetutor_app.views.limits.logic import formula_view, relations_view
from treetutor_app.views.limits.planes import diagonal_view, imbalance_view
from treetutor_app.widgets.player.playing import tabs

tabs(
    "limits_tab",
    {
        "Boolean functions": boolean_view,
        "Greedy search": greedy_view,
        "Instability": instability_view,
        "Imbalance": imbalance_view,
        "Diagonal boundary": diagonal_view,
        "Formula": formula_view,
        "Relations and FOIL": relations_view,
    },
)
