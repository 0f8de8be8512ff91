import math
import os
import subprocess
import sys
import threading
from collections import namedtuple
from types import ModuleType

import numba
import numpy as np
import pytest

from tussock.motion import compiling
from tussock.motion.kernel import ahead, compile_ahead, kernel
from tussock.motion.smoothing import smooth

SCRIPT = """
import logging
from tussock.motion.kernel import kernel
logging.basicConfig(level="INFO")

@kernel
def double(x):
    return 2 * x

print(double(21))
"""


def run(script, cache):
    environment = {**os.environ, "TUSSOCK_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, script], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "42\n"
    return done.stderr


def test_only_the_first_run_compiles_and_an_unwritable_cache_costs_one_warning(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    assert "Compiling" in run(script, tmp_path / "cache")
    assert run(script, tmp_path / "cache") == ""
    assert run(script, script / "under a file").count("TUSSOCK_CACHE") == 1


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TUSSOCK_CACHE", str(tmp_path))
    return tmp_path


def triple(x):
    return 3 * x


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]


DAMAGE = {
    "empty": lambda data, other: b"",
    "cut short": lambda data, other: data[: len(data) // 2],
    "its first byte flipped": lambda data, other: flip(data, 0),
    "its machine code flipped": lambda data, other: flip(data, len(data) // 8),
    "a block of zeros": lambda data, other: data[:1024] + bytes(512) + data[1536:],
    "another entry": lambda data, other: other,
}


def test_a_damaged_entry_is_compiled_again_and_then_kept(cache):
    def compiles(*values):
        fresh = kernel(triple)
        assert [fresh(value) for value in values] == [3 * value for value in values]
        return sum(fresh.stats.cache_misses.values())

    assert compiles(np.int64(14)) == 1
    [entry] = cache.glob("kernels/*/*")
    assert compiles(np.int64(14), 0.5) == 1
    [other] = set(cache.glob("kernels/*/*")) - {entry}
    for name, damage in DAMAGE.items():
        entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
        assert (compiles(np.int64(14), 0.5), compiles(np.int64(14), 0.5)) == (1, 0), name


SOURCE = """
OWN = 1

@kernel
def inner(pair, default=1000):
    return pair.a + OWN + other.CONSTANT + 100 + default

@kernel
def outer(pair):
    return inner(pair)
"""


def test_code_with_no_file_is_kept_until_anything_that_it_reaches_changes(cache):
    """A frozen program has no source files."""

    usual, swapped = namedtuple("Pair", "a b"), namedtuple("Pair", "b a")

    def run(source=SOURCE, constant=10, pair=usual):
        other = ModuleType("other")
        other.CONSTANT = constant
        exec(source, scope := {"__name__": __name__, "kernel": kernel, "other": other})
        result = scope["outer"](pair(10_000, 20_000))
        return result, len(scope["outer"].stats.cache_misses)

    assert run() == (11_111, 1)
    assert run() == run(f"UNUSED = 3\n\n{SOURCE}") == (11_111, 0)
    assert run(SOURCE.replace("OWN = 1", "OWN = 2")) == (11_112, 1)
    assert run(constant=20) == (11_121, 1)
    assert run(SOURCE.replace("+ 100 ", "+ 200 ")) == (11_211, 1)
    assert run(SOURCE.replace("+ 100 ", "- 100 ")) == (10_911, 1)
    assert run(SOURCE.replace("=1000", "=2000")) == (12_111, 1)
    assert run(pair=swapped) == (21_111, 1)


@pytest.mark.skipif(not ahead.can_help(), reason="needs a second core")
def test_another_process_compiles_ahead_and_what_it_cannot_is_compiled_here(cache):
    found, unknown = kernel(smooth.py_func), kernel(triple)  # there, `triple` is no kernel
    arguments = 0.0, 0.0, 1.0, 0.0, 2.0, 0.5, 0.0, 0.01
    compile_ahead((found, *arguments), (unknown, 14))
    assert (found(*arguments), unknown(14)) == (pytest.approx(smooth.py_func(*arguments)), 42)
    assert [len(each.stats.cache_misses) for each in (found, unknown)] == [0, 1]


def mixture(grid, strided, whole, real, out):
    """Every operation that has a lowering of our own."""
    total, single = 0.0, np.float32(real)
    for row in range(-2, 2):
        if row == whole:
            late = grid[row, -1, np.uint32(1)]
        total += grid[row, 1, 0] * strided[row]
    grid[whole, -2, 1] = total
    out[0], out[1], out[2], out[3] = total, late, single**2, real**3
    out[4], out[5], out[6] = min(real, whole), max(whole, real, 0.25), min(1.5, real)
    out[7], out[8], out[9] = max(single, single), max(whole, 0), whole**2 // 2
    out[10], out[11], out[12] = real**2, real**whole, abs((1j + real) ** 2)


def test_it_gives_the_same_values_as_numbas_usual_compiler(cache):
    ours, usual = kernel(mixture), numba.njit(mixture)
    for whole, real in ((-1, 0.1), (1, -7.3), (-2, math.nan), (0, -0.0)):
        results = []
        for compiled in (ours, usual):
            grid, out = np.arange(24, dtype=np.float32).reshape(4, 3, 2), np.zeros(13)
            compiled(grid, np.linspace(0, 1, 8)[::2], whole, real, out)
            results.append(grid.tobytes() + out.tobytes())
        assert results[0] == results[1]


def halves(row, scale=0.5):
    return row[0] * scale, row[-1] > 3


def loops_and_views(grid, records, step, real, out):
    """The same for ranges, rows of arrays, records, complex numbers and calls."""
    for index in range(len(grid) * step, -step, -step):
        out[0] = 3 * out[0] + index
    for index in range(step, 2):
        out[1] += len(grid[index]) + grid[index].size + grid[index, -1].strides[0] + grid.shape[1]
        out[2], out[3] = halves(grid[index][1])
    turned = complex(real, records[-1].y) * complex(step, -0.3) - 0.7j + real
    records[0].x = turned.imag
    out[4], out[5], out[6], out[7] = turned.real, int(real), int(np.float32(real)), int(np.uint8(step))


def test_so_do_its_loops_views_and_calls(cache, monkeypatch):
    results, callee = [], halves
    for compile in (kernel, numba.njit):
        monkeypatch.setitem(globals(), "halves", compile(callee))
        compiled, grid = compile(loops_and_views), np.arange(24.0).reshape(4, 3, 2)
        records, out = np.rec.fromarrays([(1.0, 2.0), (3.0, 4.1)], names="x,y"), np.zeros((4, 8))
        for row, (step, real) in enumerate(((1, 2.7), (-2, -7.9), (3, -0.0))):
            compiled(grid, records, step, real, out[row])
        with pytest.raises(ValueError, match="must not be zero"):
            compiled(grid, records, 0, 0.0, out[3])
        results.append(records.tobytes() + out.tobytes())
    assert results[0] == results[1]


def test_a_waiter_is_called_while_another_thread_compiles_and_may_abandon_it(cache):
    seen, asked = [], threading.Event()

    def slowly():
        compiling.begin("first")
        asked.wait()
        while True:
            compiling.begin("more")

    def give_up(progress):
        seen.append((threading.current_thread(), progress.functions[:1]))
        asked.set()
        raise compiling.Abandoned

    with compiling.while_compiling(give_up), pytest.raises(compiling.Abandoned):
        compiling.run(slowly)
    assert seen == [(threading.current_thread(), ["first"])]
    for thread in threading.enumerate():
        if thread.name.startswith("compiler"):
            thread.join()
    with compiling.while_compiling(seen.append):
        assert kernel(triple)(2) == 6
