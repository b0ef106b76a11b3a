"""Starting the server from the command line."""

import os
from pathlib import Path

from treetutor_app.locations import LESSONS_VARIABLE, MEMORY_VARIABLE, ROOT

_EVERY_INTERFACE = ("0.0.0.0", "::")


def serve(
    host: str,
    port: int | None,
    open_browser: bool,
    max_upload_mb: int | None,
    lessons: Path | None,
    memory_mb: int | None,
) -> None:
    """Start Streamlit, which finds its other settings in .streamlit/ beside app.py."""
    from streamlit.web.cli import main

    if lessons:
        os.environ[LESSONS_VARIABLE] = str(lessons.resolve())
    if memory_mb:
        os.environ[MEMORY_VARIABLE] = str(memory_mb)
    options = {
        "server.address": host,
        "browser.serverAddress": "localhost" if host in _EVERY_INTERFACE else host,
        "server.port": port,
        "server.headless": None if open_browser else "true",
        "server.maxUploadSize": max_upload_mb,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    main(["run", str(ROOT / "app.py"), *flags], prog_name="treetutor")
