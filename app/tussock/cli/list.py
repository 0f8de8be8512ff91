"""`tussock list`."""

import json
from typing import Annotated

import typer


def command(
    as_json: Annotated[bool, typer.Option("--json", help='A list of {"name", "about"}.')] = False,
) -> None:
    """List the built-in scenes."""
    from tussock.formats.toml_file import load_toml
    from tussock.stage.targets import built_in_scenes

    scenes = {name: load_toml(path).data["about"] for name, path in built_in_scenes().items()}
    if as_json:
        print(json.dumps([{"name": name, "about": about} for name, about in scenes.items()], indent=2))
    else:
        print("\n".join(f"{name:<11}{about}" for name, about in scenes.items()))
