"""Results go to standard output or a file; notes, scores and errors go to standard error."""

import io
import sys
from pathlib import Path

from treetutor.export.documents.labels import printable
from treetutor.text.messages import tr


def prepare_streams() -> None:
    """Make pipes use UTF-8. Windows would use a code page that cannot hold every name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def write_output(text: str, out: Path | None = None) -> None:
    if out:
        out.write_bytes(text.encode())
        return
    if sys.stdout.isatty():
        sys.stdout.write(printable(text.removeprefix("\ufeff")))
    else:
        # As bytes, or Windows would change a line end inside a quoted value.
        sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def print_notes(*notes: str) -> None:
    for note in notes:
        print(one_line(note), file=sys.stderr)


def print_error(message: str) -> None:
    print_notes(tr("Error: {message}", message=message))
