"""The `tussock` command. Each subcommand is the function `command` in the module of its name.

Those modules import what is heavy inside the function, so that `--help` and completion stay quick.
"""

import importlib
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from tussock import __version__
from tussock.errors import TussockError

COMMANDS = ("run", "list", "settings", "capture", "check", "new", "paint", "export", "bench", "doctor")
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


def build_app() -> typer.Typer:
    app = typer.Typer(
        pretty_exceptions_enable=False, context_settings={"help_option_names": ["--help", "-h"]}
    )
    app.callback()(_tussock)
    for name in COMMANDS:
        try:
            app.command(name)(importlib.import_module(f"tussock.cli.{name}").command)
        except Exception:  # TEMPORARY
            if sys.argv[1:2] == [name]:
                raise
    return app


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] not in (*COMMANDS, *_OWN_OPTIONS):
        arguments.insert(0, "run")
    _print_notes()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written files are cleared away
    try:
        build_app()(arguments, prog_name="tussock")
    except TussockError as error:
        _fail(str(error), EXIT_BAD_INPUT)
    except MemoryError:
        _fail("not enough memory; try a smaller size or count", EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        _fail("interrupted", EXIT_INTERRUPTED)
    except SystemExit as leaving:
        if leaving.code == EXIT_INTERRUPTED:  # Typer turns Ctrl-C into this, silently
            _fail("interrupted", EXIT_INTERRUPTED)
        raise
    except BrokenPipeError:  # such as `tussock settings meadow | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tussock {__version__}")
        raise typer.Exit


def _tussock(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Make plants and creatures move without keyframing them. With no command, open the window."""


def _print_notes() -> None:
    """What the package logs, such as which bending method it chose, is meant for the user."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a console may lack ° or a file name's letters
    log = logging.getLogger("tussock")
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)


def _fail(message: str, code: int) -> None:
    print(f"tussock: {message}", file=sys.stderr)
    sys.exit(code)
