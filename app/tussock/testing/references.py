"""Reference images on disk, each recording the renderer that drew it, and judging a picture against one."""

import io
import json
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tussock.errors import TussockError
from tussock.formats.checksum import digest
from tussock.formats.files import read_bytes
from tussock.formats.image import Pixels, decode_image, encode_png, open_image
from tussock.formats.writing import Outputs, present_content
from tussock.testing.compare import Comparison, Tolerance, compare
from tussock.testing.origin import ORIGIN_KEY, Origin
from tussock.testing.span import STILL, Grid

Status = Literal["passed", "different", "missing", "updated", "stale", "error"]

NO_RENDERER = "none"  # for a picture that OpenGL did not draw
ADVICE = "give the case another name"
_BLANK_LEVELS = 2  # a flat colour may be dithered
_FAMILIES = {
    "llvmpipe": "llvmpipe",
    "swiftshader": "swiftshader",
    "apple": "apple",
    "nvidia": "nvidia|geforce|quadro|tesla",
    "amd": r"\bamd\b|radeon",
    "intel": "intel",
}


@dataclass(frozen=True)
class Outcome:
    """One case's result, as plain values that can pass between processes. Pictures are PNG."""

    name: str
    status: Status
    note: str = ""
    reference: str = ""  # relative to the root of the tests
    expected: bytes = b""
    actual: bytes = b""
    difference: bytes = b""
    compared_with: str = ""  # the digest of the reference's file
    refusal: str = ""  # why `actual` may not become the reference
    grid: tuple[int, int, int] = (1, 1, 1)  # the `Grid` of a span's frames in each picture
    times: tuple[float, ...] = ()  # s, of each frame, if they are known
    verdicts: tuple[tuple[bool, float, str], ...] = ()  # each frame's `passed`, `share` and `summary`
    about: str = ""
    facts: dict[str, str] = field(default_factory=dict)  # the case's time and settings
    warnings: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()  # in its sources, since the reference was made
    seconds: float = 0.0  # that it took

    @property
    def worst(self) -> int:
        """The frame that differs most."""
        marks = [(not passed, share) for passed, share, _ in self.verdicts]
        return marks.index(max(marks)) if marks else 0

    @property
    def failed(self) -> bool:
        return self.status in ("different", "missing", "error")


def family_of(renderer: str) -> str:
    """A folder name shared by the drivers that draw alike."""
    known = (family for family, pattern in _FAMILIES.items() if re.search(pattern, renderer, re.IGNORECASE))
    return next(known, None) or re.sub(r"\W+", "-", renderer.partition("(")[0].lower()).strip("-") or "other"


def _draw_alike(one: str, other: str) -> bool:
    """llvmpipe names its vector width, and filters textures differently on CPUs that lack 256 bits."""
    widths = {found for renderer in (one, other) for found in re.findall(r"(\d+) bits", renderer)}
    return family_of(one) == family_of(other) and len(widths) < 2


def _has_gone_blank(expected: Pixels, actual: Pixels) -> bool:
    """A flat or an invisible picture in the place of one that was not is a broken render, not a new look."""

    def is_flat(pixels: Pixels) -> bool:
        return bool(np.ptp(pixels, axis=(0, 1)).max() <= _BLANK_LEVELS)

    vanished = bool(expected[..., 3].any() and not actual[..., 3].any())
    return vanished or (is_flat(actual) and not is_flat(expected))


def _summed_up(outcome: Outcome, results: Sequence[Comparison]) -> Outcome:
    """Each frame is held to the tolerance by itself, so that a long span hides no short fault."""
    failures = sum(not result.passed for result in results)
    pictures = [result.picture for result in results if result.picture is not None]
    outcome = replace(
        outcome,
        status="different" if failures else "passed",
        difference=encode_png(Grid(*outcome.grid).join(pictures)),
        verdicts=tuple((result.passed, result.share, result.summary) for result in results),
    )
    note, worst = results[outcome.worst].summary, outcome.worst
    if len(results) > 1:
        where = f"at {outcome.times[worst]} s" if outcome.times else f"in frame {worst + 1}"
        note = f"{failures} of {len(results)} frames differ; {where}, {note}"
    return replace(outcome, note=note)


def inside(root: Path, relative: str) -> Path:
    """`root / relative`, refusing anything that leads out of `root`."""
    path = root / relative.replace("\\", "/")
    try:
        if path.resolve().is_relative_to(root.resolve()):
            return path
    except (OSError, ValueError, RuntimeError):  # the last is a loop of links
        pass
    raise TussockError(f"{relative!r} leads outside {root}")


@dataclass(frozen=True)
class References:
    root: Path  # nothing is written outside this
    folder: str
    renderer: str
    per_renderer: bool = False

    def judge(
        self,
        name: str,
        pixels: Pixels,
        tolerance: Tolerance,
        grid: Grid = STILL,
        times: Sequence[float] = (),
        origin: Origin | None = None,
        *,
        update: bool = False,
    ) -> Outcome:
        """Compare with the reference. `update` writes it, but only if it is missing or would fail."""
        relative, path = self._relative(name), self.path(name)
        outcome = Outcome(name, "missing", f"there is no reference {relative}", relative)
        outcome = replace(outcome, actual=self._encode(pixels, origin), grid=(*grid,), times=tuple(times))
        if os.path.exists(path):
            try:
                outcome = self._compare(outcome, path, pixels, tolerance)
            except TussockError as error:
                outcome = replace(outcome, status="different", note=str(error))
        outcome = replace(outcome, compared_with=digest(present_content(path)))
        return self.update(outcome) if update else outcome

    def update(self, outcome: Outcome) -> Outcome:
        """Make a picture that failed the reference. Where that would lose work, the outcome is an error."""
        if outcome.status not in ("different", "missing"):
            return outcome
        if outcome.refusal:
            return replace(outcome, status="error", note=f"{outcome.reference}: {outcome.refusal}")
        try:
            with Outputs(advice=ADVICE) as outputs:
                outputs.write(inside(self.root, outcome.reference), outcome.actual)
        except TussockError as error:
            return replace(outcome, status="error", note=str(error))
        return replace(outcome, status="updated")

    def stale(self, names: Collection[str]) -> list[Outcome]:
        """The references that no case uses."""
        used = {Path(self._relative(name)).name for name in names}
        files = sorted(self.path("any").parent.glob("*.png"))
        note = "no case uses this reference; delete it if its case is gone"
        return [
            Outcome(file.stem, "stale", note, self._relative(file.stem))
            for file in files
            if file.name not in used
        ]

    def path(self, name: str) -> Path:
        return inside(self.root, self._relative(name))

    def _relative(self, name: str) -> str:
        family = family_of(self.renderer) if self.per_renderer else ""
        return Path(self.folder, family, f"{name}.png").as_posix()

    def _compare(self, outcome: Outcome, path: Path, pixels: Pixels, tolerance: Tolerance) -> Outcome:
        stored = read_bytes(path)
        made_by = str(open_image(stored, path).info.get("Renderer", self.renderer))
        loose = not _draw_alike(made_by, self.renderer)
        expected, grid = decode_image(stored, path), Grid(*outcome.grid)
        if not (expected[..., 3].any() or pixels[..., 3].any()):
            # 0.1.0 stored such references for programs that never write alpha. Any picture would match.
            expected, pixels = (each | np.array([0, 0, 0, 255], np.uint8) for each in (expected, pixels))
        if expected.shape == pixels.shape:
            pairs = zip(grid.split(expected), grid.split(pixels), strict=True)
            outcome = _summed_up(outcome, [compare(*pair, tolerance, loose=loose) for pair in pairs])
        else:
            sheet = "" if grid == STILL else f"as a sheet of {grid.frames} frames, "
            outcome = replace(
                outcome, status="different", note=sheet + compare(expected, pixels, tolerance).summary
            )
        caveat = f" (a looser comparison: the reference is from {made_by})" if loose else ""
        if outcome.status == "different" and not loose and made_by != self.renderer:
            caveat = f" (the reference is from another version of the driver: {made_by})"
        outcome = replace(outcome, note=outcome.note + caveat, expected=stored)
        if _has_gone_blank(expected, pixels):
            cause = (
                "the new picture is blank, and this reference is not; if that is meant, delete the reference"
            )
            return replace(outcome, refusal=cause)
        return outcome

    def _encode(self, pixels: Pixels, origin: Origin | None) -> bytes:
        text, file = PngInfo(), io.BytesIO()
        text.add_text("Renderer", self.renderer)
        if origin:
            text.add_text(ORIGIN_KEY, json.dumps(origin.model_dump()), zip=True)
        Image.fromarray(pixels[..., :3] if (pixels[..., 3] == 255).all() else pixels).save(
            file, "PNG", pnginfo=text
        )
        return file.getvalue()
