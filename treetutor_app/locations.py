"""Where the files outside the package are: inside it once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE if (_PACKAGE / "app.py").is_file() else _PACKAGE.parent
STATIC = _PACKAGE / "static"
LESSONS_VARIABLE = "TREETUTOR_LESSONS"
MEMORY_VARIABLE = "TREETUTOR_MEMORY_MB"


def page_script(path: str) -> Path:
    return ROOT / "pages" / f"{path.replace('-', '_')}.py"
