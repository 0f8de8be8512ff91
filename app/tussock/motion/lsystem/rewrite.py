"""One step of rewriting: every symbol of a word is replaced at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from tussock.motion.lsystem.rules import Module, Pattern, Rule, Word, spell

_NONE = -1
_BREEDING_GUILT = 50


class RuleError(Exception):
    """Something that went wrong while a rule was being applied."""

    def __init__(self, rule: Rule, cause: str) -> None:
        super().__init__(rule, cause)
        self.rule = rule
        self.cause = cause


def too_long(rule: Rule, limit: int) -> RuleError:
    return RuleError(rule, f"grows the word past the limit of {limit:,} symbols")


class RuleSet:
    """The rules of one stage, sorted by the symbol that they replace, most specific first."""

    def __init__(self, rules: Sequence[Rule], ignore: str) -> None:
        self.rules = rules
        self._ignore = frozenset(ignore)
        self._by_target: dict[Pattern, list[Rule]] = {}
        for rule in sorted(rules, key=lambda rule: rule.rank, reverse=True):
            self._by_target.setdefault(rule.target, []).append(rule)
        self._symbols = {symbol for symbol, _ in self._by_target}
        self._has_context = any(rule.left or rule.right for rule in rules)
        self._sure = {target: _sure_successors(target, found) for target, found in self._by_target.items()}

    def forecast(self, counts: Counter[Pattern], limit: int) -> Counter[Pattern]:
        """The least that a word of these `counts` holds after a step. Refuses one sure to be too long."""
        after: Counter[Pattern] = Counter()
        for pattern, count in counts.items():
            for made, each in self._sure.get(pattern, {pattern: 1}).items():
                after[made] += count * each
        if after.total() > limit and self.rules:
            raise too_long(max(self.rules, key=lambda rule: counts[rule.target] * _guilt(rule)), limit)
        return after

    def rewrite(self, word: Word, rng: Random, limit: int) -> Word:
        lefts, rights = _neighbours(word, self._ignore) if self._has_context else ([], [])
        result: Word = []
        uses: Counter[str] = Counter()
        for index, module in enumerate(word):
            rules = module[0] in self._symbols and self._by_target.get((module[0], len(module[1])))
            chosen = rules and _choose(rules, word, index, lefts, rights, rng)
            if not chosen:
                result.append(module)
                continue
            rule, values = chosen
            try:
                result += rule.successor.fill(values, rng)
            except (ArithmeticError, ValueError) as error:
                raise _arithmetic_error(rule, module, error) from None
            uses[rule.text] += 1
            if len(result) > limit:
                break
        if len(result) > limit:
            raise too_long(max(self.rules, key=lambda rule: uses[rule.text] * _guilt(rule)), limit)
        return result


def _guilt(rule: Rule) -> int:
    """The symbols that one use adds. A rule that breeds its own symbol also answers for what those grow."""
    made = rule.successor.patterns
    return (len(made) - 1) * (_BREEDING_GUILT if made.count(rule.target) > 1 else 1)


def _sure_successors(target: Pattern, rules: Sequence[Rule]) -> Counter[Pattern]:
    """What `target` turns into whichever of its rules applies."""
    outcomes = [Counter(rule.successor.patterns) for rule in rules]
    if not any(rule.unfailing for rule in rules):
        outcomes.append(Counter([target]))
    sure = outcomes[0]
    for outcome in outcomes:
        sure = sure & outcome
    return sure


def _choose(
    rules: Sequence[Rule], word: Word, index: int, lefts: list[int], rights: list[int], rng: Random
) -> tuple[Rule, Sequence[float]] | None:
    """Draw one of the most specific rules that match, with the values of its parameters."""
    matches: list[tuple[Rule, Sequence[float]]] = []
    weights: list[float] = []
    for rule in rules:
        if matches and rule.rank != matches[0][0].rank:
            break
        values = word[index].params
        if rule.left or rule.right:
            before = _context(reversed(rule.left), word, index, lefts)
            after = _context(rule.right, word, index, rights)
            if before is None or after is None:
                continue
            values = tuple(value for found in (*before[::-1], word[index], *after) for value in found.params)
        try:
            if rule.condition and not rule.condition(values, rng):
                continue
            weight = rule.weight(values, rng) if rule.weight else 1.0
        except (ArithmeticError, ValueError) as error:
            raise _arithmetic_error(rule, word[index], error) from None
        if not 0 <= weight < 1e300:
            raise RuleError(rule, f"has a weight of {weight:g}; it should be 0 or more")
        if weight:
            matches.append((rule, values))
            weights.append(weight)
    if len(matches) > 1:
        return rng.choices(matches, weights)[0]
    return matches[0] if matches else None


def _context(patterns: Iterable[Pattern], word: Word, index: int, links: list[int]) -> list[Module] | None:
    found = []
    for symbol, count in patterns:
        index = links[index]
        if index == _NONE or word[index].symbol != symbol or len(word[index].params) != count:
            return None
        found.append(word[index])
    return found


def _neighbours(word: Word, ignore: frozenset[str]) -> tuple[list[int], list[int]]:
    """Each symbol's neighbour towards the root and towards the tip. Both skip side branches."""
    lefts, rights = [_NONE] * len(word), [_NONE] * len(word)
    for links, order, enter, leave in (
        (lefts, range(len(word)), "[", "]"),
        (rights, range(len(word) - 1, -1, -1), "]", "["),
    ):
        nearest, outside = _NONE, []
        for index in order:
            symbol = word[index].symbol
            links[index] = nearest
            if symbol == enter:
                outside.append(nearest)
                if links is rights:  # looking left leaves a branch, but looking right ends at its tip
                    nearest = _NONE
            elif symbol == leave:
                nearest = outside.pop()
            elif symbol not in ignore:
                nearest = index
    return lefts, rights


def explain_arithmetic(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return "divides by zero"
    if isinstance(error, OverflowError):
        return "makes a number too large to hold"
    return "takes a root, power or logarithm that has no value"


def _arithmetic_error(rule: Rule, module: Module, error: Exception) -> RuleError:
    return RuleError(rule, f"{explain_arithmetic(error)} at {spell([module])}")
