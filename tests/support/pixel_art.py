"""Awkward pixel art, and the measures that a swaying sprite is held to."""

import json

import numpy as np
from PIL import Image
from scipy import ndimage

INK, LEAF, LIGHT, WOOD = (20, 16, 30, 255), (60, 140, 60, 255), (150, 200, 80, 255), (130, 80, 40, 255)
EIGHT = np.ones((3, 3), bool)


def drawn(text):
    colors = {".": (0, 0, 0, 0), "#": INK, "g": LEAF, "l": LIGHT, "w": WOOD}
    return np.array([[colors[letter] for letter in row] for row in text.split()], np.uint8)


def outlined(mask, random, thick=False):
    picture = np.zeros((*mask.shape, 4), np.uint8)
    picture[mask] = LEAF
    picture[mask & (ndimage.gaussian_filter(random.normal(size=mask.shape), 1.5) > 0.05)] = LIGHT
    picture[mask & ~ndimage.binary_erosion(mask, EIGHT if thick else None)] = INK
    return picture


def tree(height, seed, thick=False):
    """Ragged clumps with holes, on a trunk, inside an outline."""
    random, width = np.random.default_rng(seed), height * 3 // 4 + seed % 2
    y, x = np.mgrid[:height, :width]
    crown = 1 - np.hypot(x / width - 0.5, 1.3 * (y / height - 0.36)) * 2.3
    mask = crown + ndimage.gaussian_filter(random.normal(size=y.shape), 2.0) * 2 > 0.15
    mask |= (abs(x - width / 2 - 2 * np.sin(y / 7)) < 2 + height / 30) & (y > height / 3)
    return outlined(mask, random, thick)


def stems(height, seed, width=30, count=7):
    """Lines one pixel wide at every slope, which cross, some with heads."""
    random, picture = np.random.default_rng(seed), np.zeros((height, width, 4), np.uint8)
    for index in range(count):
        x, slope, rows = random.uniform(0, width), random.uniform(-1, 1), random.integers(height // 2, height)
        for row in range(height if index == 0 else rows):
            x += slope * min(2 * row / height, 1)
            picture[-1 - row, int(x) % width] = (LEAF, LIGHT)[index % 2]
        if index % 3 == 1:
            picture[height - rows : height - rows + 3, int(x) % width :][:, :2] = WOOD
    return picture


TUFT = drawn("""
    ....l......  ....l....l.  l...l....l.  l...g...l..  .l..g...g..  .g..g..g...
    .g..g..g..l  ..g.g.g..g.  ..g.g.g.g..  ..g.ggg.g..  ...ggggg...  ...ggggg...
""")


def strip(seed):
    picture = stems(16, seed, 64, 20)
    picture[-3:] = LEAF
    return picture


def awkward():
    return {
        "tuft": TUFT,
        "stems": stems(40, 1),
        "tall stems": stems(120, 2, 61),
        "small tree": tree(21, 3),
        "thick outline": tree(48, 4, thick=True),
        "tall tree": tree(200, 5),
    }


def trimmed(picture):
    rows, columns = (np.flatnonzero(picture[..., 3].any(axis=axis)) for axis in (1, 0))
    picture = picture[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return picture * (picture[..., 3:] > 0)


def colors_of(pixels):
    packed = np.unique(np.ascontiguousarray(pixels, np.uint8).view(np.uint32))
    return set(map(tuple, packed.view(np.uint8).reshape(-1, 4).tolist())) - {(0, 0, 0, 0)}


def pieces(picture):
    return ndimage.label(picture[..., 3], EIGHT)[1]


def edge_colors(picture, structure=None):
    mask = picture[..., 3] > 0
    return colors_of(picture[mask & ~ndimage.binary_erosion(mask, structure)])


def lone_flickers(frames):
    """Pixels that change for one frame and change back, while nothing beside them changes."""
    frames = np.stack(frames)
    before, after = np.roll(frames, 1, 0), np.roll(frames, -1, 0)
    changed = (frames != before).any(axis=3)
    blips = changed & (before == after).all(axis=3)
    near = changed | (frames != after).any(axis=3)
    return int((blips & (ndimage.convolve(near.astype(int), EIGHT[None], mode="constant") == 1)).sum())


def faults(source, frames, thick=False):
    """What is wrong with the frames of a loop, in words."""
    source, found = trimmed(source), set()
    structure = EIGHT if thick else None
    colors, edges, area = colors_of(source), edge_colors(source, structure), (source[..., 3] > 0).sum()
    roots = max(2, len(source) // 8)
    for frame in frames:
        found |= {"a new colour"} if colors_of(frame) - colors else set()
        found |= {"a hole in the outline"} if edge_colors(frame, structure) - edges else set()
        found |= {"more pieces"} if pieces(frame) > pieces(source) else set()
        found |= {"roots move"} if (frame[-roots:] != frames[0][-roots:]).any() else set()
        found |= (
            {"roots differ"}
            if not np.array_equal(trimmed(frame[-roots:]), trimmed(source[-roots:]))
            else set()
        )
        found |= {"its area changes"} if abs((frame[..., 3] > 0).sum() - area) > 2 + 0.08 * area else set()
    found |= {"a lone pixel flickers"} if lone_flickers(frames) else set()
    found |= {"it hardly moves"} if len({frame.tobytes() for frame in frames}) < 4 else set()
    return found


def read_sheet(path):
    """{name: (frames, pivot)} by the sheet's JSON."""
    sheet, described = (
        np.array(Image.open(path).convert("RGBA")),
        json.loads(path.with_suffix(".json").read_text()),
    )
    boxes = [frame["frame"].values() for frame in described["frames"]]
    frames = [sheet[y : y + height, x : x + width] for x, y, width, height in boxes]
    tags, keys = described["meta"]["frameTags"], described["meta"]["slices"][0]["keys"]
    return {
        tag["name"]: (frames[tag["from"] : tag["to"] + 1], tuple(key["pivot"].values()))
        for tag, key in zip(tags, keys, strict=True)
    }


def write_atlas(path, pictures):
    """Side by side on one page, with no gaps."""
    height, lines, x = max(map(len, pictures.values())), [path.with_suffix(".png").name], 0
    for name, picture in pictures.items():
        lines += [name, f"bounds: {x}, 0, {picture.shape[1]}, {len(picture)}"]
        x += picture.shape[1]
    padded = [np.pad(each, ((0, height - len(each)), (0, 0), (0, 0))) for each in pictures.values()]
    Image.fromarray(np.hstack(padded)).save(path.with_suffix(".png"))
    path.write_text("\n".join(lines))
    return path
