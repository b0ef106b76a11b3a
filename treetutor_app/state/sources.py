"""Which table a visitor is working on, and how it is to be read."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace

import streamlit as st
from pydantic import TypeAdapter

from treetutor.data.editing.edits import CellEdits, apply_edits, pack, unpack
from treetutor.data.errors import TableError
from treetutor.data.options import ReadOptions, Task
from treetutor.data.reader import read_table
from treetutor.data.saved_reading import (
    READING_OF_0_3,
    SavedReading,
    minimal_reading,
    options_difference,
    overridden,
    pinned_after,
    pinned_for_another_target,
)
from treetutor.data.table import Table
from treetutor.data.translation import UNTRANSLATED, Translation
from treetutor.properties import cached_property
from treetutor.text.messages import quoting_as, tr
from treetutor_app.server.caches import digest, shared
from treetutor_app.server.memory import OverBudgetError, reading_within_budget
from treetutor_app.server.visitors import session
from treetutor_app.state import large_table_defaults, link, settings, tab_memory
from treetutor_app.state.catalogue import (
    CATALOGUE,
    DEFAULT_NOISE,
    DEFAULT_ROWS,
    builtin_csv,
    builtin_translation,
)
from treetutor_app.state.link import Bounded, Param

UPLOAD = "upload"
FIRST_TABLE = next(iter(CATALOGUE))
_OPTIONS = TypeAdapter(ReadOptions)
_DIGEST_IN_LINK = 16
_BYTES_A_CELL = 5
_MOST_EARLIER_UPLOADS, _MOST_EARLIER_BYTES = 4, 5_000_000
_UNCHECKED = "unchecked_upload"

DATA = Param("data", FIRST_TABLE, str)
FILE, FILE_NAME, TARGET, READ, EDITS = map(link.verbatim, ("file", "name", "target", "read", "edits"))
PINNED = link.verbatim("pinned")
# A link to an upload that lacks this is release 0.3.0's, whose reader chose other targets, sheets and kinds.
READER, _THIS_READER = link.verbatim("reader"), "2"
SOURCE_PARAMS = (DATA, FILE, FILE_NAME, TARGET, READ, PINNED, READER)
ROWS = Param("rows", DEFAULT_ROWS, Bounded(20, 20_000))
NOISE = Param("noise", DEFAULT_NOISE, Bounded(0.0, 1.0))
DATA_SEED = Param("data_seed", 0, Bounded(0, 9999))
# These name steps, nodes or columns of one table, and mean nothing for the next.
ABOUT_ONE_TABLE = (
    "step",
    "prune_step",
    "predict_step",
    "row",
    "tie_order",
    "split",
    "across",
    "up",
    "column",
    *(
        f"{prefix}_{name}"
        for prefix in ("forest", "ada", "boost")
        for name in ("step", "tree", "tree_step", "row", "max_samples", "max_features")
    ),
)


class FileNeededError(Exception):
    """Raised when the link is to an uploaded table that this visitor has not uploaded."""


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)

    @property
    def likely_cells(self) -> int:
        return len(self.content) // _BYTES_A_CELL

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True)
class Source:
    """A file, and how to read it as a table. `slug` names a built-in table, or is UPLOAD.

    An empty target is the reader's to choose. `options` are the visitor's overrides. `pinned` has what saved
    work or a link was read with, where the reader would now decide otherwise.
    """

    slug: str
    file: File
    target: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    edits: CellEdits = field(default_factory=CellEdits)
    pinned: ReadOptions = field(default_factory=ReadOptions)

    @property
    def key(self) -> str:
        return digest(
            self.slug, self.file.digest, self.file.name, self.target, self.options, self.edits, self.pinned
        )

    @property
    def all_options(self) -> ReadOptions:
        return overridden(self.pinned, self.options)

    @property
    def unedited(self) -> "Source":
        return replace(self, edits=CellEdits())

    @property
    def translation(self) -> Translation:
        return UNTRANSLATED if self.slug == UPLOAD else builtin_translation(self.slug)

    def read(self) -> Table:
        """Read the table under the file's own names, which the target, options and edits also use."""

        @quoting_as(self.translation.words)
        def make() -> Table:
            if self.edits:
                return apply_edits(self.unedited.read(), self.file.digest, self.edits)
            with reading_within_budget(session()):
                return read_table(
                    self.file.content, self.target or None, name=self.file.name, options=self.all_options
                )

        return shared(self.key, make)

    def with_overrides(self, options: ReadOptions) -> "Source":
        return replace(self, options=options, pinned=pinned_after(self.pinned, self.options, options))

    def with_target(self, target: str, task: Task | None = None) -> "Source":
        pinned = pinned_for_another_target(self.pinned, self.target, target)
        return replace(self, target=target, options=replace(self.options, task=task), pinned=pinned)

    def as_saved(self, saved: SavedReading) -> "Source":
        """Return this source, read as it was when saved. Raises TableError if that cannot be done."""

        def keeping(part: SavedReading) -> Source:
            return replace(
                self,
                target=self.target or part.target or "",
                pinned=options_difference(part.pinned, self.options),
            )

        return keeping(minimal_reading(saved, lambda part: keeping(part).unedited.read()))


@dataclass(frozen=True)
class RefusedSource:
    source: Source
    error: TableError


class AnotherFileError(TableError):
    """Raised when the file that was given is not the one that the link waits for."""


def builtin(slug: str) -> Source:
    rows, noise, seed = ROWS.get(), NOISE.get(), DATA_SEED.get()
    content = shared(
        digest(slug, rows, noise, seed), lambda: builtin_csv(slug, rows=rows, noise=noise, seed=seed)
    )
    entry = CATALOGUE[slug]
    return Source(slug, File(entry.title, content), entry.target, entry.options)


def uploaded() -> Source | None:
    """Return this visitor's own table, which is kept while they look at built-in ones."""
    uploads = _uploads()
    return next((one for one in uploads if is_the_linked_file(one.file)), uploads[0] if uploads else None)


def _uploads() -> list[Source]:
    """List this tab's uploads, the latest first."""
    uploads: list[Source] = tab_memory.tab_storage().get("uploads", [])
    return uploads


def _keep_upload(source: Source) -> None:
    """Store an upload. A few small earlier ones stay too, for the browser's Back button."""
    kept, bytes_left = [source], _MOST_EARLIER_BYTES
    for earlier in _uploads():
        if earlier.file.digest != source.file.digest and len(earlier.file.content) <= bytes_left:
            kept.append(earlier)
            bytes_left -= len(earlier.file.content)
    tab_memory.tab_storage()["uploads"] = kept[: 1 + _MOST_EARLIER_UPLOADS]


def current() -> Source:
    """Return the link's table, never another. Raises FileNeededError, or TableError for a damaged link."""
    return as_in_link(unmodified())


def unmodified() -> Source:
    """Return the link's table without its overrides and edits."""
    slug, own = DATA.get(), uploaded()
    if slug != UPLOAD:
        return builtin(slug)
    if own and is_the_linked_file(own.file):
        return Source(UPLOAD, own.file)
    raise FileNeededError(FILE_NAME.get())


def take_upload(file: File) -> None:
    """Switch to an uploaded file. If the link names it, it is read as the link says."""
    plain = Source(UPLOAD, file)
    if not is_the_linked_file(file):
        tab_memory.tab_storage()[_UNCHECKED] = file.digest
        use(plain)
        return
    _keep_upload(plain)
    forget_refusal()
    # If the link's way of reading fails, the page says so and offers the file as it came.
    with suppress(TableError):
        _keep_upload(as_in_link(plain))


def keep_for_link(file: File) -> None:
    """Store a file that a link will ask for, without switching to it."""
    _keep_upload(Source(UPLOAD, file))


def is_unchecked(file: File) -> bool:
    """Whether the visitor has yet to say that this upload was read as they meant."""
    return bool(tab_memory.tab_storage().get(_UNCHECKED) == file.digest)


def mark_checked() -> None:
    tab_memory.tab_storage().pop(_UNCHECKED, None)


def is_the_linked_file(file: File) -> bool:
    return DATA.get() == UPLOAD and file.digest[:_DIGEST_IN_LINK] == FILE.get()


def as_in_link(plain: Source) -> Source:
    options, pinned = _linked_options(READ, plain.options), _linked_options(PINNED, plain.pinned)
    source = Source(plain.slug, plain.file, TARGET.get() or plain.target, options, linked_edits(), pinned)
    if plain.slug != UPLOAD or READER.get():
        return source
    return shared(digest("as in 0.3.0", source.key), lambda: source.as_saved(READING_OF_0_3))


def _linked_options(param: Param[str], default: ReadOptions) -> ReadOptions:
    try:
        return _OPTIONS.validate_json(param.get()) if param.get() else default
    except ValueError:
        raise TableError(
            tr("This link is damaged: the part that says how to read the table is not valid.")
        ) from None


def _options_text(options: ReadOptions) -> str:
    return _OPTIONS.dump_json(options, exclude_defaults=True).decode()


def linked_edits() -> CellEdits:
    return unpack(EDITS.get()) if EDITS.get() else CellEdits()


def use(source: Source) -> None:
    """Switch to this table if it can be read. Otherwise the present one stays, and `refusal` says why."""
    try:
        table = source.read()
    except TableError as error:
        refuse(source, error)
        return
    forget_refusal()
    is_upload = source.slug == UPLOAD
    _fit_settings(source, table)
    if is_upload:
        _keep_upload(source)
    plain = Source(UPLOAD, source.file) if is_upload else builtin(source.slug)
    DATA.set(source.slug)
    for param, text, is_needed in (
        (FILE, source.file.digest[:_DIGEST_IN_LINK], is_upload),
        (FILE_NAME, source.file.name, is_upload),
        (TARGET, table.target, source.target != plain.target),
        (READER, _THIS_READER, is_upload),
        (READ, _options_text(source.options), source.options != plain.options),
        (PINNED, _options_text(source.pinned), source.pinned != plain.pinned),
        (EDITS, pack(source.edits), bool(source.edits)),
    ):
        link.update({param.name: text if is_needed else None})


def _fit_settings(source: Source, table: Table) -> None:
    """Drop what was set for the table that is being left, and start this one as its size asks."""
    is_upload, own = source.slug == UPLOAD, large_table_defaults.own_choices()
    is_large = is_upload and large_table_defaults.is_large(table)
    if is_the_linked_file(source.file) if is_upload else source.slug == DATA.get():
        before = _present_table()
        if before is None or before.layout.sheet == table.layout.sheet:
            # A link that could not be read may lose the start, but is not given it.
            if is_upload and is_large != (before is None or large_table_defaults.is_large(before)):
                large_table_defaults.on_new_table(is_large, own)
            return
    link.update(dict.fromkeys(ABOUT_ONE_TABLE))
    settings.forget_need_of_validation_rows()
    large_table_defaults.on_new_table(is_large, own - set(ABOUT_ONE_TABLE))


def _present_table() -> Table | None:
    with suppress(FileNeededError, TableError):
        return current().read()
    return None


def refuse(source: Source, error: TableError) -> None:
    if isinstance(error, OverBudgetError):
        # The file must not stay in memory, neither here nor in the error's traceback.
        error = OverBudgetError(error.needed, error.free)
        if not any(source.file is one.file for one in _uploads()):
            source = Source(UPLOAD, File(source.file.name, b""))
    st.session_state["refusal"] = RefusedSource(source, error)


def refusal() -> RefusedSource | None:
    found: RefusedSource | None = st.session_state.get("refusal")
    return found


def forget_refusal() -> None:
    st.session_state.pop("refusal", None)
