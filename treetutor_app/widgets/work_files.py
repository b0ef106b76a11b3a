"""Saving a visitor's table and choices as a work file, and opening one."""

from collections.abc import Callable, Mapping

from treetutor.data.errors import TableError
from treetutor.data.limits import MAX_FILE_BYTES, MEGABYTE, announce_size
from treetutor.data.saved_reading import options_difference, saved_reading
from treetutor_app.server.memory import OverBudgetError, reading_within_budget
from treetutor_app.server.visitors import session
from treetutor_app.state import link, second_files, sources
from treetutor_app.state.lecture.listing import outside_lecture
from treetutor_app.state.second_files import SecondFile
from treetutor_app.state.sources import SOURCE_PARAMS, UPLOAD, File, Source

_PAGE = "page"
_OPENING_BYTES = 50
# A work file must fit the uploader again, and its files grow by a third in Base64.
MOST_BYTES_OF_FILES = (MAX_FILE_BYTES - MEGABYTE) * 3 // 4


def is_work_file(file: File) -> bool:
    return file.name.lower().endswith(".json") or b'"format": "treetutor-' in file.content[:_OPENING_BYTES]


def _apart_from_source(choices: Mapping[str, str]) -> dict[str, str]:
    in_the_source = {param.name for param in SOURCE_PARAMS}
    return {name: text for name, text in choices.items() if name not in in_the_source}


def second_file_to_save(source: Source) -> SecondFile | None:
    second = second_files.belonging_to(source)
    has_room = second and len(source.file.content) + len(second.file.content) <= MOST_BYTES_OF_FILES
    return second if has_room else None


def work_file(source: Source) -> Callable[[], str]:
    """Return a function that writes the work file on download, with the choices as they are now."""
    choices = _apart_from_source(outside_lecture(link.values())) | {_PAGE: link.current_page()}
    second, unedited = second_file_to_save(source), source.unedited.read()
    second_pinned = second_files.decisions()

    def write() -> str:
        from treetutor.export.work_file import BuiltIn, SecondUpload, Upload, Work, work_json

        table = (
            Upload(source.file.name, source.file.content) if source.slug == UPLOAD else BuiltIn(source.slug)
        )
        rows = (
            SecondUpload(second.file.name, second.file.content, second.options, second_pinned)
            if second
            else None
        )
        reading = saved_reading(unedited, source.all_options)
        return work_json(Work(table, source.options, source.target or None, choices, rows, reading))

    return write


def open_work_file(file: File) -> None:
    """Restore the table and choices of a work file. If it cannot be opened whole, nothing changes."""
    from treetutor.export.work_file import BuiltIn, open_work

    try:
        with link.undone_on_error():
            with reading_within_budget(session()):
                announce_size(len(file.content))
                work = open_work(file.content)
            choices = _apart_from_source(work.settings)
            page = choices.pop(_PAGE, None)
            link.restore(choices, None)
            if isinstance(work.table, BuiltIn):
                slug, table = work.table.slug, sources.builtin(work.table.slug).file
            else:
                slug, table = UPLOAD, File(work.table.name, work.table.content)
            source = Source(slug, table, work.target or "", work.options, sources.linked_edits())
            source = source.as_saved(work.reading) if work.reading else source
            source.read()
    except ValueError as error:
        sources.refuse(
            Source(UPLOAD, file), error if isinstance(error, OverBudgetError) else TableError(str(error))
        )
        return
    sources.use(source)
    sources.mark_checked()
    # Whatever a new table would start on, saved work has its own settings and no others.
    naming_the_source = {one.name: one.get() for one in SOURCE_PARAMS if link.is_chosen(one.name)}
    link.restore(naming_the_source | choices, page)
    if rows := work.second_file:
        second = SecondFile(
            File(rows.name, rows.content), rows.options, options_difference(rows.pinned, rows.options)
        )
        second_files.keep(second, source, rows.pinned)
