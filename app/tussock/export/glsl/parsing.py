"""From a shader's text to syntax trees that remember each line's file and comments."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NoReturn

import lark
import pcpp

from tussock.errors import TussockError
from tussock.gpu.source import COMMENT, DEFERRED, Source

Node = lark.Tree[Any]


@dataclass(eq=False)
class Unit:
    """One shader with its includes. Names that it does not declare are looked for in `outer`."""

    source: Source
    outer: "Unit | None" = None
    declared: dict[str, list[Node]] = field(default_factory=dict)  # only functions share a name

    def __post_init__(self) -> None:
        text = self.source.text
        self._code = self.source.code.split("\n")
        self._comments: dict[int, str] = defaultdict(str)
        line, start = 1, 0
        for found in COMMENT.finditer(text):
            line, start = line + text.count("\n", start, found.start()), found.start()
            for offset, words in enumerate(found[0][2:].removesuffix("*/").split("\n")):
                # GLSL ES allows little besides ASCII, and a backslash would join the next line on.
                self._comments[line + offset] += words.encode("ascii", "replace").decode().replace("\\", "/")
        for node in self._parsed().children:
            for name in _names(node):
                self.declared.setdefault(name, []).append(node)

    def refuse(self, line: int, cause: str) -> NoReturn:
        file, number = self.source.origins[min(line, len(self.source.origins)) - 1]
        raise TussockError(f"this cannot be exported: {cause}", file, number)

    def take_comments(self, node: Node, taken: set[tuple["Unit", int]]) -> tuple[list[str], str]:
        """The comment lines directly above it, and the comment after its first line."""
        first = node.meta.line
        while first - 1 in self._comments and not self._code[first - 2].strip():
            first -= 1
        lines = range(first, node.meta.line + 1)
        found = [
            "" if (self, line) in taken else self._comments.get(line, "").strip(" \t*") for line in lines
        ]
        taken.update((self, line) for line in lines)
        return [f"// {words}" for words in found[:-1] if words], found[-1] and f"  // {found[-1]}"

    def _parsed(self) -> Node:
        try:
            return _tree("\n".join(["", *self._code[1:]]))  # less its #version
        except _DirectiveError as error:
            line, cause = error.args
            if cause.startswith(f"#error {DEFERRED}"):
                raise TussockError(*self.source.deferred[int(cause.partition(DEFERRED)[2])]) from None
            self.refuse(line, cause)
        except lark.UnexpectedInput as error:
            found = str(getattr(error, "token", None) or getattr(error, "char", ""))
            self.refuse(error.line, f"{found!r} was not expected here" if found else "the text ends too soon")


class _DirectiveError(Exception):
    """With a line and a cause."""


class _Preprocessor(pcpp.Preprocessor):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        for macro in ("__VERSION__ 410", "GL_core_profile 1"):  # as in the window
            self.define(macro)

    def on_error(self, file: str, line: int, cause: str) -> None:
        raise _DirectiveError(line, cause[:1].lower() + cause[1:])

    def on_directive_unknown(self, directive: Any, tokens: list[Any], *_: object) -> bool:
        if directive.value not in ("pragma", "extension"):
            words = "".join(token.value for token in tokens).strip()
            raise _DirectiveError(directive.lineno, f"#{directive.value} {words}")
        return True


def qualified(node: Node) -> tuple[list[str], list[Any]]:
    """A declaration's qualifiers, and the rest of it."""
    words = [each.children[0] for each in node.children if getattr(each, "data", "") == "qualifier"]
    return [str(word) for word in words], node.children[len(words) :]


def _names(node: Node) -> list[str]:
    rest = qualified(node)[1]
    if node.data == "variables":
        return [str(declarator.children[0]) for declarator in rest[1:]]
    if node.data == "function" and getattr(rest[-1], "data", "") == "block":
        return [str(rest[1])]
    return [str(rest[0])] if node.data == "struct" else []


@lru_cache(32)  # the regions of an atlas share most of their code
def _tree(code: str) -> Node:
    lines = [""] * (code.count("\n") + 2)
    preprocessor, line = _Preprocessor(), 1
    preprocessor.parse(code)
    while token := preprocessor.token():
        if not token.value.isspace():
            line = min(max(line, token.lineno), len(lines))
        lines[line - 1] += " " if token.value.isspace() else token.value
    return _parser().parse("\n".join(lines))


@cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return lark.Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)
