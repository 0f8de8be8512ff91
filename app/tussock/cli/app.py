"""The subcommands. Each is the function `command` in the module of its name.

Those modules import what is heavy inside the function, so that `--help` and completion stay quick.
"""

import difflib
import importlib
import os
from collections.abc import Sequence
from typing import Annotated

import typer

from tussock.errors import TussockError, unknown_name
from tussock.paths import ASSETS
from tussock.version import __version__

COMMANDS = ("run", "list", "settings", "capture", "check", "new", "paint", "export", "bench", "doctor")

_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
_MISSPELT = 0.75  # how alike a word and a command must be


def run(arguments: list[str]) -> None:
    """With no command, the arguments are those of `run`."""
    first = arguments[0] if arguments else ""
    if first not in (*COMMANDS, *_OWN_OPTIONS):
        meant = difflib.get_close_matches(first.lower(), COMMANDS, cutoff=_MISSPELT)
        is_target = os.path.exists(first) or (ASSETS / "scenes" / f"{first}.toml").exists()
        if meant and first.isalpha() and not is_target:
            raise TussockError(unknown_name("command", first, meant))
        arguments = ["run", *arguments]
    application([first] if first in COMMANDS else COMMANDS)(arguments, prog_name="tussock")


def application(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        pretty_exceptions_enable=False, context_settings={"help_option_names": ["--help", "-h"]}
    )
    app.callback()(_tussock)
    for name in commands:
        app.command(name)(importlib.import_module(f"tussock.cli.{name}").command)
    return app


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
