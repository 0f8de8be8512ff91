"""`tussock settings`."""

from tussock.cli import options

_WIDEST_COLUMN = 44


def command(
    target: options.Target,
    size: options.Size = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    palette: options.Palette = None,
    shaders: options.Shaders = None,
) -> None:
    """List every NAME for --set, with its value and range."""
    from tussock.scene.wording import range_text, value_text
    from tussock.stage.targets import open_scene, target_path

    asked = options.stage_arguments(size, seed, sets, palette, shaders)["settings"]
    asked |= {name: value for name, value in (("seed", seed), ("palette.name", palette)) if value is not None}
    scene = open_scene(target_path(target))
    scene = scene.with_values({name: scene.interpret(name, value) for name, value in asked.items()})
    rows = [(f"{s.name} = {value_text(s)}", range_text(s), s.about) for s in scene.all_settings()]
    left, middle = (min(_WIDEST_COLUMN, max(len(row[column]) for row in rows)) for column in (0, 1))
    print("\n".join(f"{value:<{left}}  {allowed:<{middle // 2}}  {about}" for value, allowed, about in rows))
