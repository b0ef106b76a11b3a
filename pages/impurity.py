"""Impurity: the measures, what they mean, and how they score a split."""

from treetutor.text.messages import tr
from treetutor_app.views.impurity.curves import curves_view
from treetutor_app.views.impurity.many_values import many_values_view
from treetutor_app.views.impurity.meanings import meanings_view
from treetutor_app.views.impurity.splits import splits_view
from treetutor_app.widgets.player.lecture_button import lecture_button
from treetutor_app.widgets.player.playing import Tab, tabs

tabs(
    "impurity_tab",
    {
        "curves": Tab(tr("Curves"), curves_view),
        "surprise": Tab(tr("What impurity means"), meanings_view),
        "split": Tab(tr("Split calculator"), splits_view),
        "trap": Tab(tr("Attributes with many values"), many_values_view),
    },
)
lecture_button()
