"""The `treetutor` command."""

import atexit
import gc
import sys
from collections.abc import Sequence

import typer

from treetutor.text.messages import Message, sentences, tr
from treetutor_app.garbage import collect_less_often


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status. A user's mistake ends in one line, never a traceback."""
    collect_less_often()
    # Python would search every module for garbage on its way out.
    atexit.register(gc.freeze)
    from treetutor_app.cli.commands import app
    from treetutor_app.cli.console import prepare_streams, print_error

    prepare_streams()
    try:
        # Given the arguments, Typer does not expand * and ~ in them on Windows; they may be column names.
        status = app(sys.argv[1:] if arguments is None else arguments, "treetutor", standalone_mode=False)
    except typer.TyperException as error:
        print_error(sentences(error.format_message(), tr("See `--help`.")).text)
        return error.exit_code
    except ValueError as error:
        print_error(str(error))
    except OSError as error:
        failure = Message("Cannot use “{file}”: {reason}.")
        print_error(
            failure.tr(file=str(error.filename), reason=str(error.strerror)) if error.filename else str(error)
        )
    except MemoryError:
        print_error(tr("There is not enough memory. Limit the depth, or use a sample of the rows."))
    else:
        return int(status or 0)
    return 1
