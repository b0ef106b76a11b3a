"""The Compare page's set-ups in a link. Each holds the params of its own page, under a prefix.

So `compare_a=cart&compare_a_max_depth=3` is what `algorithm=cart&max_depth=3` is on the Grow page, and is
read by that page's own code.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from treetutor.data.schema import Schema
from treetutor.explain.pruning.decision import METHOD_NAMES
from treetutor.growing.algorithms import ALGORITHMS
from treetutor.growing.settings import Settings
from treetutor.teaching.comparison.set_ups import SetUp, TreeSetUp
from treetutor.text.messages import Message, tr
from treetutor_app.sitemap import HOME
from treetutor_app.state import hand_built, link, settings, sources
from treetutor_app.state.ensemble_settings import (
    ENSEMBLE_PAGES,
    EnsemblePage,
)
from treetutor_app.state.link import Param, one_of
from treetutor_app.state.setting_phrases import phrase
from treetutor_app.state.study import LoadedTable


class ModelChoice(NamedTuple):
    """A model to compare. `chooser` names the param that picks it, if its page has several models."""

    title: str | Message
    page: EnsemblePage | None = None
    chooser: str = ""

    @property
    def params(self) -> dict[str, Param[Any]]:
        """The model's params, by the names of their fields."""
        if self.page is None:
            return settings.TREE
        return {name: self.page.param(name) for name in self.page.parsers}


# What Predict uses: the tree, or the ensemble of the page with this path.
MODEL = Param("model", "tree", one_of(("tree", *ENSEMBLE_PAGES)))
BY_HAND = "built"
MODELS = {
    **{name: ModelChoice(one.title, None, "algorithm") for name, one in ALGORITHMS.items()},
    **{
        name: ModelChoice(title, page, page.named("method") if len(page.methods) > 1 else "")
        for page in ENSEMBLE_PAGES.values()
        for name, title in page.methods.items()
    },
    BY_HAND: ModelChoice(Message("My tree")),
}


@dataclass(frozen=True)
class Slot:
    """The place of one set-up in a link."""

    letter: str
    first_model: str | None

    @property
    def param(self) -> Param[Any]:
        return Param(f"compare_{self.letter.lower()}", self.first_model, one_of(MODELS))

    @property
    def model(self) -> ModelChoice:
        return MODELS[self.param.get()]

    @property
    def name(self) -> str:
        return f"{self.letter}: {self.model.title}"

    @property
    def is_in_link(self) -> bool:
        return any(name.startswith(self.param.name) for name in link.values())

    @property
    def is_by_hand(self) -> bool:
        return bool(self.param.get() == BY_HAND)

    def field(self, name: str) -> Param[Any]:
        param = self.model.params[name]
        return replace(param, name=f"{self.param.name}_{param.name}")

    def choose(self, model: str) -> None:
        """Change the model. It starts from its defaults, or if built by hand, from Grow's settings."""
        self._reset(model)
        if self.is_by_hand:
            self.copy_from_own_page()

    def _reset(self, model: str) -> None:
        self.param.set(model)
        link.update({name: None for name in link.values() if name.startswith(f"{self.param.name}_")})

    def copy_from_own_page(self) -> None:
        values, model = link.values(), self.model
        chooser = next((one for one in model.params.values() if one.name == model.chooser), None)
        self._reset(chooser.get() if chooser else self.param.get())
        for name, param in model.params.items():
            if param.name in values and param.name != model.chooser:
                link.verbatim(self.field(name).name).set(values[param.name])

    def own_choices(self) -> dict[str, str]:
        """Return this set-up as its own page's link would say it."""
        values, model = link.values(), self.model
        given = {param.name: values.get(self.field(name).name) for name, param in model.params.items()}
        chosen = {name: text for name, text in given.items() if text is not None}
        return chosen | ({model.chooser: self.param.get()} if model.chooser else {})

    def set_up(self, data: LoadedTable) -> SetUp:
        """Make the engine's set-up. Raises ValueError where its page would offer another algorithm."""
        page, schema = self.model.page, data.schema
        moves = hand_built.moves_on(data) if self.is_by_hand else ()
        if self.is_by_hand and not moves:
            lacking = tr("You have not built a tree for this table and target. Build one on the Build page.")
            raise ValueError(str(hand_built.DAMAGED) if hand_built.is_damaged(data) else lacking)
        with link.with_choices(self.own_choices() | {sources.DATA.name: sources.DATA.get()}):
            if page:
                return page.settings(schema)
            if not moves:
                Settings(settings.chosen("algorithm")).resolved(schema)
            growing = replace(settings.growing_settings(schema), moves=moves)
            return TreeSetUp(growing, settings.pruning_settings(schema))

    def remarks(self, set_up: SetUp, schema: Schema) -> str:
        """Describe a tree's pruning, and each choice that was made and has a meaning for this table."""
        holders: tuple[object, ...] = (set_up,)
        if isinstance(set_up, TreeSetUp):
            holders = set_up.settings.renamed(schema.translation.inverse, schema.target), set_up.pruning
        used = {name: value for holder in holders for name, value in vars(holder).items()}
        phrases = []
        if isinstance(set_up, TreeSetUp):
            if moves := set_up.settings.moves:
                by_hand = Message(
                    "{n} choice by hand with {algorithm}", "{n} choices by hand with {algorithm}"
                )
                phrases.append(by_hand.tr(n=len(moves), algorithm=set_up.settings.preset.title))
            method = set_up.pruning.method_for(set_up.settings, schema)
            phrases.append(str(METHOD_NAMES[method]))
        for name, param in self.model.params.items():
            value = self.field(name).get()
            if name not in ("algorithm", "method") and param.default != value == used.get(name, value):
                phrases.append(phrase(name, value))
        return " · ".join(phrases)


SLOTS = (Slot("A", "c45"), Slot("B", "cart"), Slot("C", None), Slot("D", None))


def filled_slots() -> list[Slot]:
    return [slot for slot in SLOTS if slot.param.get()]


def _all_choices() -> dict[str, str]:
    prefixes = tuple(slot.param.name for slot in SLOTS)
    return {name: text for name, text in link.values().items() if name.startswith(prefixes)}


def explicit_set_ups() -> dict[str, str]:
    """Return the set-ups' params, without those that are only the page's defaults."""
    return {name: text for name, text in _all_choices().items() if link.is_chosen(name)}


def replace_set_ups(choices: dict[str, str]) -> None:
    link.update(dict.fromkeys(_all_choices()) | choices)


def slot_of(name: str) -> Slot | None:
    """Find the slot that holds this model with the same settings as its own page."""
    model, values = MODELS[name], link.values()
    names = [param.name for param in model.params.values() if param.name != model.chooser]
    for slot in SLOTS:
        if slot.param.get() == name:
            choices = slot.own_choices()
            if all(choices.get(one) == values.get(one) for one in names):
                return slot
    return None


def add(name: str) -> None:
    """Add a model with its own page's settings, if a slot is free. It is A unless any set-up is chosen."""
    free = next((slot for slot in SLOTS if not slot.param.get()), None) if explicit_set_ups() else SLOTS[0]
    if slot := slot_of(name) or free:
        slot.choose(name)
        slot.copy_from_own_page()
        # For a numeric target, the page that is set to C5.0 shows CART.
        slot.param.set(name)


def predict_with(page: EnsemblePage | None) -> None:
    link.update({MODEL.name: page.path if page else None})


class PageChoices(NamedTuple):
    """The choices that show a set-up on its own page, with or without the split of rows."""

    model: ModelChoice
    choices: dict[str, str]
    keeps_split: bool

    def apply(self) -> None:
        """Replace the settings of the model's page. The table and the comparison stay in the link."""
        dropped = [param.name for param in self.model.params.values()]
        if self.model.page is None:
            dropped.append(hand_built.SHOWN.name)
        if not self.keeps_split:
            dropped.append(settings.SPLIT.name)
        link.update(dict.fromkeys(dropped) | self.choices)
        predict_with(self.model.page)

    def open_own_page(self) -> None:
        page = self.model.page
        self.apply()
        link.restore(
            link.values() | {page.named("step") if page else "step": "last"}, page.path if page else HOME
        )
