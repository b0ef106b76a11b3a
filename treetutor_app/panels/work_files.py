"""Saving a visitor's table and choices as a work file, and opening one."""

from collections.abc import Callable, Mapping

from treetutor.data.errors import TableError
from treetutor_app import link, sources
from treetutor_app.sources import UPLOAD, File, Source

_PAGE = "page"
_IN_THE_SOURCE = (sources.DATA, sources.FILE, sources.FILE_NAME, sources.TARGET, sources.READ)


def is_work_file(file: File) -> bool:
    return file.name.lower().endswith(".json")


def _apart_from_source(choices: Mapping[str, str]) -> dict[str, str]:
    in_the_source = {param.name for param in _IN_THE_SOURCE}
    return {name: text for name, text in choices.items() if name not in in_the_source}


def work_file(source: Source) -> Callable[[], str]:
    """The choices are taken now, and the file is written only if it is downloaded."""
    choices = _apart_from_source(link.values()) | {_PAGE: link.current_page()}

    def write() -> str:
        from treetutor.export.work_file import BuiltIn, Upload, Work, work_json

        table = (
            Upload(source.file.name, source.file.content) if source.slug == UPLOAD else BuiltIn(source.slug)
        )
        return work_json(Work(table, source.options, source.target or None, choices))

    return write


def open_work_file(file: File) -> None:
    """If it cannot be opened whole, nothing changes."""
    from treetutor.export.work_file import BuiltIn, open_work

    try:
        with link.undone_on_error():
            work = open_work(file.content)
            choices = _apart_from_source(work.settings)
            page = choices.pop(_PAGE, None)
            link.restore(choices, None)
            if isinstance(work.table, BuiltIn):
                slug, table = work.table.slug, sources.builtin(work.table.slug).file
            else:
                slug, table = UPLOAD, File(work.table.name, work.table.content)
            source = Source(slug, table, work.target or "", work.options, sources.linked_edits())
            source.read()
    except ValueError as error:
        sources.refuse(Source(UPLOAD, file), TableError(str(error)))
        return
    sources.use(source)
    link.restore(link.values() | choices, page)
