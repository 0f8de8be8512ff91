"""numba's compiler, less the work that kernels do not need.

numba optimises each function and makes machine code of it, then does both again inside every caller. Here a
callee stays as LLVM IR, and the kernel that Python calls is optimised once, as a whole. The passes for
closures, array expressions, generators and counting references are left out.
"""

import functools
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import (
    cgutils,
    codegen,
    compiler,
    interpreter,
    ir_utils,
    rewrites,
    ssa,
    transforms,
    typed_passes,
    untyped_passes,
)
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass

from tussock.motion import compiling
from tussock.motion.kernel.lowering import Lower, inline_signature

_FOR_PYTHON = ("_ZN7cpython", "_ZN08NumbaEnv")  # how numba's names for a wrapper and its environment begin
_OPTIMISATION = 2  # 3 takes longer, and no kernel runs faster for it


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        passes.add_pass(_Passes)
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=False, analysis_only=True)
class _Passes(LoweringPass):  # type: ignore[misc]
    """All in one, because between any two passes numba analyses the whole function again."""

    _name = "tussock_kernel"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        compiling.begin(state.func_id.func_name)
        is_callee = state.flags.no_cpython_wrapper
        state.typingctx = _typing(state.typingctx)
        state.library = (_Source if is_callee else _Program)(
            state.targetctx.codegen(), state.func_id.func_name
        )
        state.library.enable_object_caching()
        if is_callee:  # in place of an address, anything that tells it from other functions will do
            state.targetctx = state.targetctx.subtarget(
                get_executable=lambda library, function, env: function
            )
        # The passes round these steps would each work out every variable's lifetime, which only `del` needs.
        state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
        untyped_passes.FixupArgs().run_pass(state)
        blocks = state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)
        for kind in rewrites.rewrite_registry.rewrites["before-inference"]:
            rewrite = kind(state)
            for label in blocks:
                while rewrite.match(state.func_ir, blocks[label], None, None):
                    blocks[label] = rewrite.apply()
        _use(state, ssa.reconstruct_ssa(state.func_ir))
        typed_passes.NopythonTypeInference().run_pass(state)
        _use(state, typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir))
        _Lowering().run_pass(state)
        typed_passes.NoPythonBackend().run_pass(state)
        state.cr.fndesc.typemap = state.cr.fndesc.calltypes = None  # or all the bytecode's IR is kept
        return True


def _use(state: Any, function: Any) -> None:
    function._definitions = ir_utils.build_definitions(function.blocks)
    state.func_ir = function


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, steps: list[Any], function: Any) -> Any:
        """Kernels have no `with` statements, and looking for them is slow."""
        return super().post_process(
            [s for s in steps if s is not interpreter.peep_hole_delete_with_exit], function
        )


class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    lowering_class = Lower


class _Typing:
    """numba's typing context, with a memory: each answer is a search through dozens of templates."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._call = functools.cache(
            lambda function, types: (
                inline_signature(context, function, types)
                or context.resolve_function_type(function, types, {})
            )
        )
        self._type_of = functools.cache(context.resolve_value_type)
        self._item = functools.lru_cache(None, typed=True)(context.resolve_static_getitem)
        for name in ("resolve_getattr", "resolve_setattr", "resolve_setitem"):
            setattr(self, name, functools.cache(getattr(context, name)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        return self._type_of(value) if callable(value) else self._context.resolve_value_type(value)

    def resolve_static_getitem(self, value: Any, index: Any) -> Any:
        find = self._item if isinstance(index, int | str) else self._context.resolve_static_getitem
        return find(value, index)

    def resolve_function_type(self, function: Any, types: Any, keywords: Any) -> Any:
        if keywords:
            return self._context.resolve_function_type(function, types, keywords)
        if isinstance(function, numba.types.Dispatcher):  # or it is compiled again for each constant
            types = map(numba.types.unliteral, types)
        return self._call(function, tuple(types))


_typing = functools.cache(_Typing)


class _Source(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's LLVM IR as it was written, and the libraries of those that it calls."""

    def add_ir_module(self, module: Any) -> None:
        parsed = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        parsed.verify()
        self._final_module.link_in(parsed)

    def finalize(self) -> None:
        self._finalized = True


class _Program(_Source):
    """Machine code for a kernel that Python calls, and for everything that it reaches."""

    def finalize(self) -> None:
        module = self._final_module
        public = {symbol.name for symbol in _definitions(module) if symbol.name.startswith(_FOR_PYTHON)}
        libraries = list(dict.fromkeys(self._linking_libraries))
        for library in libraries:
            if isinstance(library, _Source):
                module.link_in(library._final_module, preserve=True)
                libraries += [
                    each for each in dict.fromkeys(library._linking_libraries) if each not in libraries
                ]
            else:  # one of numba's own, which is complete
                module.link_in(library._get_module_for_linking(), preserve=True)
        for symbol in _definitions(module):
            if symbol.name not in public:  # LLVM may then drop unused arguments, and what it has inlined
                symbol.linkage = "internal"
        tuning = llvm.create_pipeline_tuning_options(_OPTIMISATION)
        tuning.loop_vectorization, tuning.slp_vectorization = True, False
        tuning.loop_interleaving = tuning.loop_unrolling = False  # our loops are too short to gain
        builder = llvm.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(module, builder)
        compiling.stop_if_abandoned()  # making machine code takes as long again
        self._finalize_final_module()


def _definitions(module: Any) -> list[Any]:
    return [symbol for symbol in (*module.functions, *module.global_variables) if not symbol.is_declaration]
