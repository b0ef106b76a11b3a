"""Impurity: the measures, what they mean, and how they score a split."""

from treetutor_app.panels.impurity.curves import curves_view
from treetutor_app.panels.impurity.meanings import meanings_view
from treetutor_app.panels.impurity.splits import splits_view
from treetutor_app.panels.impurity.trap import trap_view
from treetutor_app.panels.playing import tabs

tabs(
    "impurity_tab",
    {
        "Curves": curves_view,
        "Surprise and other meanings": meanings_view,
        "Split calculator": splits_view,
        "Trap of many values": trap_view,
    },
)
