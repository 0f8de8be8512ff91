"""Numbers in the line-by-line text formats: OBJ, MTL, PLY and STL."""

import math
import re
from collections.abc import Sequence

from tussock.errors import TussockError
from tussock.formats.files import PathLike

_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")


def parse_numbers(words: Sequence[str], path: PathLike, line: int) -> list[float]:
    """The finite numbers that `words` spell, or an error that names the first that is not one."""
    try:
        numbers = [float(word) for word in words]
        if math.isfinite(sum(numbers)):
            return numbers
    except ValueError:
        pass
    word = next((word for word in words if not _is_number(word)), words[0])
    hint = f"; write {word.replace(',', '.')}, with a decimal point" if _DECIMAL_COMMA.fullmatch(word) else ""
    raise TussockError(f"{word[:40]!r} is not a usable number{hint}", path, line)


def _is_number(word: str) -> bool:
    try:
        return math.isfinite(float(word))
    except ValueError:
        return False
