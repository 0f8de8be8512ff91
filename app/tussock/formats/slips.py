"""Telling a misspelt key from a foreign one, in formats that other programs may add keys to."""

from collections.abc import Iterable

_SHORTEST = 5  # shorter words are too often one letter from another word
_LONGEST = 32


def slips_of(typed: str, known: Iterable[str]) -> list[str]:
    """The known keys that `typed` misses by letter case or by one letter dropped, added, changed or moved."""
    if not _SHORTEST <= len(typed) <= _LONGEST:
        return []
    forms = _shortened(typed)
    return sorted(name for name in known if abs(len(name) - len(typed)) <= 1 and forms & _shortened(name))


def _shortened(word: str) -> set[str]:
    word = word.lower()
    return {word[:i] + word[i + 1 :] for i in range(len(word) + 1)}
