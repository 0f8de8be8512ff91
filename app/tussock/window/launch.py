"""Opening the window, running it until it is closed, and losing nothing however that happens."""

import logging
import signal
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tussock.errors import TussockError
from tussock.formats.writing import check_writable
from tussock.stage.replay import spare_other_files
from tussock.stage.stage import DEFAULT_SIZE
from tussock.stage.targets import DEFAULT_SCENE, target_path
from tussock.window.display import Display, NoWindow
from tussock.window.workbench import Workbench

log = logging.getLogger(__name__)

MAX_WINDOW_SIDE = 16384


def launch(
    target: str | None,
    arguments: Mapping[str, Any],
    *,
    record: Path | None = None,
    quality: float | None = None,
    scale: float | None = None,
) -> None:
    """`arguments` are the Stage's."""
    size = arguments.get("size", DEFAULT_SIZE)
    if not 1 <= min(size) <= max(size) <= MAX_WINDOW_SIDE:
        raise TussockError(f"a window is 1 to {MAX_WINDOW_SIDE:,} pixels a side, not {size[0]}x{size[1]}")
    path = target_path(target or DEFAULT_SCENE)  # a misspelt name should not flash a window
    if record:
        spare_other_files(record)
        check_writable(record)
    try:
        display = Display(size, scale)
    except NoWindow as reason:
        from tussock.window.still import write_still

        picture = write_still(target, arguments)
        print(f"Wrote {picture} in place of the window, because {reason}.")
        return
    with closing(display), closing(Workbench(display, path, arguments, quality)) as bench, _signals(bench):
        try:
            bench.run()
        finally:
            if record:
                bench.show.stage.save_replay(record)
                log.info(f"Wrote {record}")


@contextmanager
def _signals(bench: Workbench) -> Iterator[None]:
    """Ctrl-C, a closed terminal or a shutdown ends the loop between frames. A second Ctrl-C does not wait."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        bench.running = False
        if received.count(signal.SIGINT) > 1:
            raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    usual = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if signal.SIGINT in received:
        raise KeyboardInterrupt
