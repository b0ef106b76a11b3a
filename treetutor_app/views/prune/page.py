"""The Prune page's player, and the views beneath it that follow the step."""

import streamlit as st

from treetutor.player.pruning.story import PruningStory
from treetutor.player.pruning.tidying import TidyingStory
from treetutor.text.messages import tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.state import settings
from treetutor_app.state.study import Study
from treetutor_app.views.prune import charts, experiments
from treetutor_app.views.prune.by_hand import STEP, handle_command
from treetutor_app.views.prune.calculator import calculator_view
from treetutor_app.views.prune.command import command_view
from treetutor_app.widgets.player.playing import Tab, play, tabs
from treetutor_app.widgets.saving import saving_view
from treetutor_app.widgets.tabs.accuracy import accuracy_view


def pruning_story(study: Study) -> PruningStory | TidyingStory:
    key = digest("pruning", study.key)
    kind = TidyingStory if study.settings.preset.has_c50_steps else PruningStory
    return shared(key, lambda: kind(key, study.learned))


@st.fragment
def pruning_player(study: Study) -> None:
    story = pruning_story(study)
    # An edit by hand arrives in this fragment, but changes the study that the whole page was given.
    if settings.edits_to(study.digests) != (study.pruning.cut, study.pruning.restored):
        st.rerun()
    export = Tab(tr("Export"), lambda: _export_view(study))
    step = play(story, STEP, lambda command: handle_command(command, study), export.draw).step
    tree = story.tree_at(step)
    choice_view = charts.depth_view if study.learned.depth_scores else charts.alpha_view
    views = {
        "error": Tab(tr("Error and size"), lambda: charts.size_view(study, tree, story.scores_at(step))),
        "alpha": Tab(tr("Cross-validation"), lambda: choice_view(study, tree)),
        "methods": Tab(tr("Methods compared"), lambda: experiments.methods_view(study)),
        "tiny": Tab(tr("Small validation sets"), lambda: experiments.tiny_validation_view(study)),
        "calculator": Tab(tr("Calculator"), calculator_view),
        "accuracy": Tab(tr("Accuracy"), lambda: accuracy_view(study)),
    }
    tabs("prune_tab", views, merged={"regions": "error", "depths": "alpha"}, on_request={"export": export})


def _export_view(study: Study) -> None:
    saving_view(study)
    command_view(study)
