"""Keeping a kernel's values out of memory.

numba gives most variables, and every array that it looks into, a slot on the stack, and leaves it to LLVM to
take them out again. Writing, printing and parsing those instructions took most of the time to compile.
"""

from collections import Counter
from typing import Any

from llvmlite import ir
from numba.core import analysis, cgutils, lowering
from numba.core.ir import Assign


class Builder(ir.IRBuilder):  # type: ignore[misc]
    def extract_value(self, whole: Any, index: Any, name: str = "") -> Any:
        """What was put there, with no instruction, wherever that is known."""
        path = list(index) if isinstance(index, tuple | list) else [index]
        while path and isinstance(whole, ir.InsertValue):
            filled = list(whole.indices)
            if path[: len(filled)] == filled:
                whole, path = whole.value, path[len(filled) :]
            elif filled[: len(path)] == path:
                break
            else:
                whole = whole.aggregate
        return super().extract_value(whole, path, name) if path else whole

    def gather(self, kind: Any, parts: Any) -> Any:
        """A struct or an array of that LLVM type."""
        whole = kind(ir.Undefined)
        for index, part in enumerate(parts):
            whole = self.insert_value(whole, part, index)
        return whole


class LowerVariables(lowering.Lower):  # type: ignore[misc]
    """There are no `del` statements in its input, since no references are counted."""

    def init(self) -> None:
        self.graph = analysis.compute_cfg_from_blocks(self.blocks)
        self._values: dict[str, Any] = {}
        assigned = [
            (each.target.name, label)
            for label in self.blocks
            for each in self.blocks[label].find_insts(Assign)
        ]
        homes, dominators = dict(assigned), self.graph.dominators()
        self._in_memory = {name for name, count in Counter(name for name, _ in assigned).items() if count > 1}
        for label, names in analysis.compute_use_defs(self.blocks).usemap.items():
            earlier = {
                each for each in dominators.get(label, ()) if each < label
            }  # blocks are lowered in order
            self._in_memory.update(name for name in names if homes.get(name) not in earlier)

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.builder = Builder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)

    def post_lower(self) -> None:
        """Leave out the structs that nothing takes whole."""
        blocks, needed = self.function.blocks, set()
        waiting = [
            each for block in blocks for each in block.instructions if type(each) is not ir.InsertValue
        ]
        for each in waiting:
            for operand in (*each.operands, *(value for value, _ in getattr(each, "incomings", ()))):
                if type(operand) is ir.InsertValue and operand not in needed:
                    needed.add(operand)
                    waiting.append(operand)
        for block in blocks:
            block.instructions[:] = (
                e for e in block.instructions if type(e) is not ir.InsertValue or e in needed
            )

    def loadvar(self, name: str) -> Any:
        return self.builder.load(self.getvar(name)) if name in self._in_memory else self._values[name]

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._in_memory:
            self.builder.store(value, self.getvar(name))
        else:
            self._values[name] = value

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            kind = self.context.get_value_type(self.typeof(name))
            self.varmap[name] = cgutils.alloca_once(self.builder, kind)
        return self.varmap[name]

    def lower_block(self, block: Any) -> None:
        """numba would also spell out each statement, in case it is debugged or fails."""
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, Assign):
                name = statement.target.name
                self.storevar(self.lower_assign(self.typeof(name), statement), name)
            else:
                self.lower_inst(statement)
