"""The compiled kernels, on one thread: the rig solver, walkers, Spine posing, and compiling them."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock import spine
from tussock.bench import plain_fabrik
from tussock.bench.figures import Figure, in_turn, seconds, slowdown, speedup
from tussock.creatures.walker import Walker
from tussock.levels.loading import load_terrain
from tussock.motion.rig.batch import RigBatch
from tussock.motion.rig.model import Node, Rig
from tussock.paths import ASSETS

CHAINS, NODES, SWAY, ITERATIONS = 10_000, 32, 30.0, 8
MEMBERS, WALKERS = 1000, 100
_PLAIN_SHARE = 20  # plain Python solves one chain in this many, and its time is scaled up
_FRAMES = 40
_LEG_OF_A_WALK = 120  # ticks each way


class Peer(NamedTuple):
    """An export and an animation, with the official runtime's time for them if it is known."""

    file: Path
    animation: str
    microseconds: float | None  # a skeleton a frame


def chains(count: int) -> RigBatch:
    bones = [Node(index - 1, 1.0, sway=SWAY) for index in range(1, NODES - 1)]
    tip = Node(NODES - 2, 1.0, sway=SWAY, anchor="target")
    return RigBatch(Rig([Node(anchor="world"), *bones, tip]), count, ITERATIONS, tolerance=0.0)


def targets(count: int) -> NDArray[np.float64]:
    return np.random.default_rng(0).uniform((5, 5), (20, 20), (count, 2))


def rig_solver() -> Iterator[Figure]:
    batch, goals = chains(CHAINS), targets(CHAINS)
    batch.aim(NODES - 1, goals)
    rest = batch.body.copy()
    few = goals[: CHAINS // _PLAIN_SHARE].tolist()

    def compiled() -> None:
        batch.body[...] = rest
        batch.tick(1 / 60)

    def plain() -> None:
        for goal in few:
            plain_fabrik.solve(plain_fabrik.straight_chain(NODES), goal, SWAY, ITERATIONS)

    ours, theirs = in_turn(compiled, plain, 9)
    yield speedup(
        "Rig solver, 10,000 chains of 32 nodes, against plain Python", ours, theirs * _PLAIN_SHARE, 250
    )


def walkers() -> Iterator[Figure]:
    for rig in ("goat", "heron", "beetle", "spider"):
        yield slowdown(f"A tick of 100 {rig}s, against one", *_walking_times(rig), 30)


def _walking_times(rig: str) -> tuple[float, float]:
    """Seconds a tick, for a herd spread over the hills of the highland and for one, walking to and fro."""
    terrain = load_terrain(ASSETS / "levels" / "highland.tmx")
    herd, alone = (Walker(ASSETS / "rigs" / f"{rig}.toml", terrain, count=count) for count in (WALKERS, 1))
    herd.place(np.linspace((150, 120), (500, 120), WALKERS))

    def walk(walker: Walker) -> None:
        for tick in range(2 * _LEG_OF_A_WALK):
            walker.tick(1 / 60, 1.0 if tick < _LEG_OF_A_WALK else -1.0)

    many, one = (time / (2 * _LEG_OF_A_WALK) for time in in_turn(lambda: walk(herd), lambda: walk(alone), 15))
    return many, one


def first_runs() -> Iterator[Figure]:
    for scene in ("creatures", "skeleton", "cave"):
        times = _cold_and_warm(["-m", "tussock", "capture", scene, "-o", "frame.png"], repeats=3)
        yield slowdown(f"The first capture of {scene}, with no kernel cache, against a later one", *times, 6)
    times = _cold_and_warm(["-c", "from tussock.window.still import write_still; write_still(None, {})"])
    yield slowdown("The first picture of every scene, with no display, against a later one", *times, 3)


def _cold_and_warm(arguments: list[str], repeats: int = 1) -> tuple[float, float]:
    """Seconds for a whole Python process, with an empty kernel cache and with a full one."""
    with tempfile.TemporaryDirectory() as folder:
        command, environment = [sys.executable, *arguments], os.environ | {"TUSSOCK_CACHE": folder}
        cold, *warm = (
            seconds(
                lambda: subprocess.run(command, check=True, cwd=folder, env=environment, capture_output=True)
            )
            for _ in range(1 + repeats)
        )
    return cold, statistics.median(warm)


def spine_posing(peers: Sequence[Peer]) -> Iterator[Figure]:
    for peer in peers or [Peer(ASSETS / "skeletons" / "sedge.json", "run", None)]:
        in_crowd, alone = _posing_times(peer)
        label = f"{peer.file.stem} {peer.animation}"
        if peer.microseconds is None:
            yield Figure(
                f"Spine crowd of 1,000, {label}", in_crowd * 1e6, "µs each", detail="--spine gives a ratio"
            )
            yield Figure(f"One Spine Player, {label}", alone * 1e6, "µs")
        else:
            official = peer.microseconds / 1e6
            yield speedup(
                f"Spine crowd of 1,000, {label}, against spine-core, which also skins", in_crowd, official, 7
            )
            yield slowdown(f"One Spine Player, {label}, against the same", alone, official, 3)


def _posing_times(peer: Peer) -> tuple[float, float]:
    """Seconds a skeleton a frame, in a crowd and alone."""
    data = spine.load(peer.file)
    crowd, player = spine.Crowd(data, MEMBERS, threads=1), spine.Player(data)
    player.set_animation(0, peer.animation, loop=True)
    offsets = np.arange(MEMBERS) * data.animations[peer.animation].duration / MEMBERS
    crowd.set_animation(peer.animation, offsets=offsets)

    def play(posed: spine.Crowd | spine.Player, frames: int) -> None:
        for _ in range(frames):
            posed.advance(1 / 60)

    together, alone = in_turn(lambda: play(crowd, _FRAMES), lambda: play(player, MEMBERS), 7)
    return together / _FRAMES / MEMBERS, alone / MEMBERS
