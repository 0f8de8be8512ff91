"""The report of an image test run: one page that works offline, and the frames that `--accept` takes."""

import base64
import html
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from tussock.capture.references import Outcome, inside
from tussock.errors import TussockError
from tussock.formats.files import read_bytes, read_text
from tussock.formats.image import decode_image, encode_png
from tussock.formats.writing import present_content, spare_unless, staging, write_file
from tussock.paths import ASSETS

DEFAULT_REPORT = "tussock-report"

_PAGE, _MANIFEST = "index.html", "frames.json"
_PAGE_MARK = b'<meta name="generator" content="tussock check">'
_FRAME_NAME = re.compile(r"frame-\d+\.png")
_ORDER = ("error", "different", "missing", "stale", "updated", "passed")


class Manifest(BaseModel):
    """Which reference each frame of a report would replace."""

    source: Literal["suite", "pytest"]  # references are relative to the suite's folder, or to pytest's root
    landmark: str  # a file in that folder, by which to recognise it
    frames: dict[str, str]


def write_report(
    folder: Path, outcomes: Sequence[Outcome], source: Literal["suite", "pytest"], landmark: str
) -> Path:
    """Returns the page."""
    outcomes = sorted(outcomes, key=lambda outcome: _ORDER.index(outcome.status))
    failures = {f"frame-{index}.png": o for index, o in enumerate(outcomes) if o.failed and o.actual}
    manifest = Manifest(
        source=source, landmark=landmark, frames={file: o.reference for file, o in failures.items()}
    )
    earlier = _report_files(folder)
    files = [folder / name for name in (_PAGE, _MANIFEST, *failures)]
    spare_unless(earlier.__contains__, files, "choose another folder for the report")
    with staging(folder / _PAGE) as scratch:
        (scratch / _PAGE).write_text(
            _page(outcomes, landmark if source == "suite" else "pytest", folder), "utf-8"
        )
        (scratch / _MANIFEST).write_text(manifest.model_dump_json(indent=1), "utf-8")
        for file, outcome in failures.items():
            (scratch / file).write_bytes(outcome.actual)
        _remove_report_files(folder)
    return folder / _PAGE


def clear_report(folder: Path) -> None:
    """Remove an earlier run's report, so that its frames cannot be accepted by mistake."""
    _remove_report_files(folder)
    with suppress(OSError):
        folder.rmdir()


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate(json.loads(read_text(folder / _MANIFEST)))
    except (ValueError, RecursionError, ValidationError):
        raise TussockError("this is not the list of frames of a Tussock report", folder / _MANIFEST) from None


def accept(folder: Path, root: Path) -> list[Path]:
    """Make a report's failed frames the references under `root`. All are checked before any is written."""
    manifest = read_manifest(folder)
    if not inside(root, manifest.landmark).exists():
        advice = "name that suite" if manifest.source == "suite" else "run this in pytest's root folder"
        raise TussockError(
            f"the report is of {manifest.landmark}, which is not in {root.absolute()}; {advice}", folder
        )
    accepted = {}
    for file, reference in manifest.frames.items():
        if not reference.endswith(".png"):
            raise TussockError(f"the reference {reference!r} is not a PNG", folder / _MANIFEST)
        frame = read_bytes(inside(folder, file))
        decode_image(frame, folder / file)
        accepted[inside(root, reference)] = frame
    for path, frame in accepted.items():
        write_file(path, frame)
    return list(accepted)


def _report_files(folder: Path) -> list[Path]:
    """The files there that an earlier report wrote."""
    files = [folder / _PAGE] if _PAGE_MARK in present_content(folder / _PAGE, 1024) else []
    with suppress(TussockError):
        frames = filter(_FRAME_NAME.fullmatch, read_manifest(folder).frames)
        files += [folder / name for name in (*frames, _MANIFEST)]
    return files


def _remove_report_files(folder: Path) -> None:
    with suppress(OSError):
        for file in _report_files(folder):
            file.unlink(missing_ok=True)


def _page(outcomes: Sequence[Outcome], title: str, folder: Path) -> str:
    counts = {status: sum(outcome.status == status for outcome in outcomes) for status in _ORDER}
    advice = ""
    if counts["different"] or counts["missing"]:
        advice = f"If these frames are right: <code>tussock check --accept {html.escape(folder.name)}</code>"
    return Template((ASSETS / "report" / "page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        counts=" ".join(
            f'<span class="badge {status}">{n} {status}</span>' for status, n in counts.items() if n
        ),
        advice=advice,
        cases="\n".join(map(_case, outcomes)),
    )


def _case(outcome: Outcome) -> str:
    pictures = {"expected": outcome.expected, "actual": outcome.actual, "difference": outcome.difference}
    figures = "".join(
        f'<figure class="{role}"><img alt="{role}" src="{_data_url(png)}">'
        f"<figcaption>{role}</figcaption></figure>"
        for role, png in pictures.items()
        if png
    )
    return (
        f'<details class="case"{" open" * (outcome.status != "passed")}>'
        f'<summary><span class="badge {outcome.status}">{outcome.status}</span>'
        f'<b>{html.escape(outcome.name)}</b><span class="note">{html.escape(outcome.note)}</span></summary>'
        f'<div class="pictures">{figures}</div></details>'
    )


def _data_url(png: bytes) -> str:
    pixels = decode_image(png, "")
    # Many programs never write alpha. Their colours would be invisible if it were honoured.
    if pixels[pixels[..., 3] == 0].any():
        png = encode_png(np.ascontiguousarray(pixels[..., :3]))
    return "data:image/png;base64," + base64.b64encode(png).decode()
