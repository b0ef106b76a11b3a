"""Writing files into a folder without harming, or mixing with, what is there."""

from pathlib import Path, PurePosixPath

from treetutor.teaching.worksheets.files import Files
from treetutor.text.messages import quoted, tr

_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


def write_folder(files: Files, folder: Path) -> None:
    """Write files into a folder that is new, or empty, or holds nothing but some of these very files."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(tr("{path} is a file. Choose a folder.", path=quoted(str(folder))))
    if folder.exists() and (stranger := _first_foreign_file(files, folder)):
        raise ValueError(
            tr(
                "Nothing was written, because {folder} already holds {file}, which is not one of the "
                "files to write. Choose a new or empty folder.",
                folder=quoted(str(folder)),
                file=quoted(stranger),
            )
        )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _first_foreign_file(files: Files, folder: Path) -> str | None:
    own_folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_dir():
            is_own = name in own_folders and not path.is_symlink()
        else:
            is_own = name in files and path.is_file() and path.read_bytes() == files[name]
        if not is_own and path.name not in _LEFT_BY_FILE_MANAGERS:
            return name
    return None
