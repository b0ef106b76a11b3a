"""The story that a lesson's scene is part of. It is the very one that its page plays."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from treetutor.c50.rules.rule_set import RuleSet
from treetutor.ensembles.ensemble import Ensemble
from treetutor.player.story import Chunk, Position, Story
from treetutor.pruning.size_choice import Progress
from treetutor.text.messages import tr
from treetutor.tree.tree import Tree
from treetutor_app.server.caches import digest, shared
from treetutor_app.sitemap import PREDICT, PRUNE
from treetutor_app.state import link, sources
from treetutor_app.state.ensemble_settings import ADABOOST, ENSEMBLE_PAGES, FOREST, GRADIENT_BOOSTING
from treetutor_app.state.ensembles import load_ensemble
from treetutor_app.state.set_ups import MODEL
from treetutor_app.state.study import LoadedTable, load_data, load_study
from treetutor_app.views.adaboost.page import adaboost_story
from treetutor_app.views.forest.page import forest_story
from treetutor_app.views.gradient.page import gradient_story
from treetutor_app.views.grow.page import growth_story
from treetutor_app.views.lessons.scenes import still_views
from treetutor_app.views.lessons.scenes.slides import SlideStory
from treetutor_app.views.lessons.scenes.still_pages import STILL_PAGES
from treetutor_app.views.lessons.scenes.storyboard import Subject
from treetutor_app.views.predict.chosen_row import linked_row
from treetutor_app.views.predict.page import story_of
from treetutor_app.views.predict.predictor import Predictor
from treetutor_app.views.prune.page import pruning_story
from treetutor_app.widgets.examples import default_to_example, default_to_suggestions

_ENSEMBLE_STORIES: dict[str, Callable[[Any], Story]] = {
    FOREST.path: forest_story,
    ADABOOST.path: adaboost_story,
    GRADIENT_BOOSTING.path: gradient_story,
}


@contextmanager
def _opened(page: str, choices: Mapping[str, str]) -> Iterator[LoadedTable]:
    """Within the block, the link is as it would be on that page. Yields its table."""
    with link.with_choices(choices, page):
        default_to_example()
        default_to_suggestions(load_data(sources.current()))
        yield load_data(sources.current())


def story_about(subject: Subject, progress: Progress | None = None) -> Story:
    """Fit whatever a subject needs, and return its story. Raises ValueError if that cannot be done."""
    key = digest("lesson", subject)
    if make := STILL_PAGES.get((subject.page, *subject.choices)):
        return shared(key, lambda: make(key))
    with _opened(subject.page, dict(subject.choices)) as data:
        if subject.page == "data":
            return shared(key, lambda: SlideStory(key, [still_views.table_slide(data)]))
        if subject.page == PREDICT:
            return _prediction_story(data, progress)
        page = ENSEMBLE_PAGES.get(subject.page)
        study: Any = load_ensemble(page, data, progress) if page else load_study(data, progress)
        if subject.view:
            return shared(key, lambda: SlideStory(key, [still_views.VIEWS[subject.view](study)]))
        return _ENSEMBLE_STORIES.get(subject.page, pruning_story if subject.page == PRUNE else growth_story)(
            study
        )


def _prediction_story(data: LoadedTable, progress: Progress | None) -> Story:
    if page := ENSEMBLE_PAGES.get(MODEL.get()):
        predictor = Predictor.of_ensemble(load_ensemble(page, data, progress))
    else:
        predictor = Predictor.of_tree(load_study(data, progress))
    if not isinstance(predictor.model, Tree | RuleSet | Ensemble):
        raise ValueError(tr("The predictions of this model are shown only on the Predict page."))
    return story_of(predictor, linked_row(data), predictor.model)


def chunk_for(story: Story, positions: Iterable[Position]) -> Chunk:
    """Merge the chunks around several positions. Where they overlap, the later one's frames are kept.

    A click on a node sends no command, since a lesson cannot change its tree.
    """
    chunks = [story.chunk(position) for position in positions]
    frames = {step: frame for chunk in chunks for step, frame in chunk.frames.items()}
    pictures = {(one.steps, one.svg): one for chunk in reversed(chunks) for one in chunk.pictures}
    return replace(
        chunks[-1], frames=frames, pictures=[replace(one, commands={}) for one in pictures.values()]
    )
