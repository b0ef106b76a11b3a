"""The chosen table, and the tree that is learned from it."""

import hashlib
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from treetutor.data.encoded import EncodedTable, encode
from treetutor.data.schema import Integers, Schema
from treetutor.data.table import Table
from treetutor.data.translation import Translation
from treetutor.growing.by_hand.partial_tree import PartialTree, build
from treetutor.growing.moves import Move
from treetutor.growing.replay import Replay
from treetutor.growing.settings import Settings
from treetutor.properties import cached_property
from treetutor.pruning.learning import Learned, apply_edits_and_tidying, learn
from treetutor.pruning.roles import roles_from_labels, split_rows, with_validation_rows
from treetutor.pruning.settings import Pruning
from treetutor.pruning.size_choice import Progress
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.visitors import record_table_size
from treetutor_app.state import settings as choices
from treetutor_app.state.quotas import check_rules, check_trials
from treetutor_app.state.sources import Source

_DIGEST_IN_LINK = 8


@dataclass(frozen=True, eq=False)
class LoadedTable:
    """A table, read and encoded. A column that gives the rows' roles is never an attribute.

    A built-in table has its names in the visitor's language here. Links and files need its original names.
    """

    key: str
    source: Source
    table: Table
    encoded: EncodedTable
    role_column: str | None

    @property
    def schema(self) -> Schema:
        return self.encoded.schema

    @property
    def translation(self) -> Translation:
        return self.table.translation

    def marked_roles(self) -> Integers | None:
        """Read each row's role from the column that gives it, if there is one."""
        if self.role_column is None:
            return None
        return roles_from_labels(self.table.original.frame[self.translation.inverse.column(self.role_column)])


class TreeDigests(NamedTuple):
    """Short digests, for links and work files, of the grown tree and of the tree that its method left."""

    grown: str
    pruned: str


@dataclass(frozen=True, eq=False)
class Study:
    """A dataset, the chosen settings, and the tree learned. `unedited` is `key` before pruning by hand."""

    key: str
    unedited: str
    digests: TreeDigests
    data: LoadedTable
    settings: Settings
    pruning: Pruning
    learned: Learned

    @cached_property
    def grown(self) -> Replay:
        """The replay of the tree before pruning. The tree itself is `learned.grown`."""
        return Replay(self.learned.table, self.learned.settings, self.learned.grown)

    @cached_property
    def final(self) -> Replay:
        """The replay of the tree after pruning. The tree itself is `learned.tree`."""
        learned = self.learned
        if learned.tree is learned.grown:
            return self.grown
        return Replay(learned.table, learned.settings, learned.tree)


def load_data(source: Source) -> LoadedTable:
    record_table_size(source.file.likely_cells)
    table, split = source.read(), choices.SPLIT.get()
    record_table_size(table.frame.size)
    named = split.removeprefix(choices.BY_COLUMN)
    role_column = named if named != split and named in table.frame and named != table.target else None
    key = digest(source.key, role_column)

    def make() -> LoadedTable:
        shown = table.translated(source.translation)
        roles = role_column and shown.translation.column(role_column)
        encoded = encode(
            shown.X.drop(columns=[roles], errors="ignore"), shown.y, translation=shown.translation
        )
        return LoadedTable(key, source, shown, encoded, roles)

    return shared(key, make)


def load_study(data: LoadedTable, progress: Progress | None = None, moves: tuple[Move, ...] = ()) -> Study:
    """Learn the tree that the link describes. Raises ValueError, with a message for the visitor."""
    settings = replace(choices.growing_settings(data.schema), moves=moves)
    pruning = choices.pruning_settings(data.schema)
    is_random = choices.SPLIT.get() == choices.RANDOM_SPLIT
    shares = (choices.VALIDATION_PERCENT.get() / 100, choices.TEST_PERCENT.get() / 100) if is_random else None
    key = digest(data.key, settings, pruning, shares)

    def make() -> Study:
        check_trials(data.encoded.values.size, settings.trials)
        roles = _roles(data, shares, pruning)
        # A change of pruning alone finds the grown tree here.
        rows = None if roles is None else (shares, pruning.seed, pruning.needs_validation_rows)
        unpruned = Pruning("none", cp=pruning.cp)
        grown = shared(
            digest("grown", data.key, settings, rows, pruning.follows_rpart(settings)),
            lambda: learn(data.encoded, settings, unpruned, roles),
        )
        learned = learn(data.encoded, settings, pruning, roles, grown=grown, progress=progress)
        _finish_predictor(learned)
        return Study(key, key, _digests(learned), data, settings, pruning, learned)

    study = shared(key, make)
    edits = choices.edits_to(study.digests)
    return shared(digest(key, edits), lambda: _edited(study, edits)) if any(edits) else study


def load_partial_tree(study: Study, moves: tuple[Move, ...], draft: Move | None = None) -> PartialTree:
    """Apply moves to the study's training rows. Each result is cached, and the next builds on it."""
    learned = study.learned
    plain = replace(learned.settings, moves=())
    key = digest(
        "building", study.data.key, plain, hashlib.sha256(learned.table.weights.tobytes()).hexdigest()
    )
    building = shared(key, partial(build, learned.table, plain))
    for move in (*moves, draft) if draft else moves:
        key = digest(key, move)
        building = shared(key, partial(building.after, move))
    return building


def _finish_predictor(learned: Learned) -> None:
    """Make the rule set or boosted trees now, in the queue, while the visitor is told to wait."""
    check_rules(learned)
    _ = learned.predictor


def _digests(learned: Learned) -> TreeDigests:
    """Digest the trees, not the settings, so that saved edits still apply if a release adds a setting."""
    grown, inner = learned.grown, learned.grown.nodes["n_children"] > 0
    shape = (
        grown.schema.original.names,
        grown.nodes["parent"].tolist(),
        grown.nodes["weight"].round(3).tolist(),
        grown.arrays.tests["attribute"][grown.nodes["first_test"][inner]].tolist(),
    )
    kept = sorted(learned.tree.nodes["origin"].tolist())
    return TreeDigests(digest(shape)[:_DIGEST_IN_LINK], digest((*shape, kept))[:_DIGEST_IN_LINK])


def _edited(study: Study, edits: choices.HandEdits) -> Study:
    """Apply the pruning by hand, without running the pruning method again."""
    pruning = replace(study.pruning, cut=edits.cut, restored=edits.restored)
    learned = replace(study.learned, pruning=pruning)
    learned = replace(learned, steps=apply_edits_and_tidying(learned.steps, learned))
    _finish_predictor(learned)
    return replace(study, key=digest(study.key, edits), pruning=pruning, learned=learned)


def _roles(data: LoadedTable, shares: tuple[float, float] | None, pruning: Pruning) -> Integers | None:
    roles = data.marked_roles()
    if roles is None and (shares is not None or pruning.needs_validation_rows):
        validation, test = shares or (0, 0)
        roles = split_rows(data.encoded, validation, test, pruning.seed)
    if roles is not None and pruning.needs_validation_rows:
        return with_validation_rows(data.encoded, roles, pruning.validation_share, pruning.seed)
    return roles
