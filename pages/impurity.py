"""Impurity: the measures, what they mean, and how they score a split."""

from treetutor_app.views.impurity.curves import curves_view
from treetutor_app.views.impurity.meanings import meanings_view
from treetutor_app.views.impurity.splits import splits_view
from treetutor_app.views.impurity.trap import trap_view
from treetutor_app.widgets.player.playing import tabs

tabs(
    "impurity_tab",
    {
        "Curves": curves_view,
        "Surprise and other meanings": meanings_view,
        "Split calculator": splits_view,
        "Trap of many values": trap_view,
    },
)
