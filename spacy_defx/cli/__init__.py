"""The `defx` command. `--help` needs only `app`, which imports the rest when a command runs."""

import signal
import sys

import typer

from .app import app


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status. Whatever goes wrong ends in one line."""
    try:
        return int(app(arguments or ["--help"], prog_name="defx", standalone_mode=False) or 0)
    except Exception as error:
        from ..batch.extractor import describe
        from .terminal import Terminal

        if isinstance(error, typer.TyperException):
            Terminal().fail(" ".join(error.format_message().splitlines()))
            return error.exit_code
        Terminal().fail(describe(error))
        return 1


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds, so that no unfinished file stays
    sys.exit(run(sys.argv[1:]))
