"""Shorter ways from numba's typed IR to LLVM's, for the few operations that kernels mostly consist of.

Each gives the same values as numba's general way, in far fewer instructions for LLVM to clear away.
"""

import functools
import operator
from typing import Any

from numba import types
from numba.core import cgutils, typing

from tussock.motion.kernel.values import LowerVariables

_COMPARISONS = {min: operator.lt, max: operator.gt}
_POWERS = (operator.pow, operator.ipow)
_TWO = types.literal(2)
_COMPLEX_PAIR = (types.complex128, types.complex128)
_SUMS = {operator.add: "fadd", operator.sub: "fsub"}
_FIELDS = {
    (types.Complex, "real"),
    (types.Complex, "imag"),
    (types.Array, "shape"),
}

_operators: dict[tuple[object, ...], Any] = {}


def inline_signature(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    """For `min`, `max` and `int` of real numbers, which numba would compile for each mix of types."""
    name = _name_of(function, arguments)
    if name in _COMPARISONS and len(arguments) > 1:
        common = context.unify_types(*map(types.unliteral, arguments))
        return typing.signature(common, *[common] * len(arguments))
    if name is int and len(arguments) == 1:
        given = types.unliteral(arguments[0])
        return typing.signature(given if isinstance(given, types.Integer) else types.intp, given)
    return None


def _name_of(function: Any, arguments: tuple[Any, ...]) -> Any:
    """The Python function, if it is a built-in one whose arguments are real numbers."""
    are_real = all(isinstance(each, types.Integer | types.Float) for each in arguments)
    return function.typing_key if are_real and isinstance(function, types.Function) else None


class Lower(LowerVariables):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        # Counters that rise from 0 or more, and what is read from them.
        self._never_negative: set[Any] = set()
        # Inlined, a loop is optimised again, and its checks for overlapping arrays are widened to cover the
        # caller's loops too. They then fail, which quietly loses the SIMD form.
        if self.graph.loops() and not description.inline:
            self.function.attributes.add("noinline")

    def lower_expr(self, result: Any, expression: Any) -> Any:
        builder, operation = self.builder, expression.op
        if operation not in ("getattr", "getiter", "iternext", "pair_first", "pair_second"):
            return super().lower_expr(result, expression)
        kind, value = self.typeof(expression.value.name), self.loadvar(expression.value.name)
        if operation in ("pair_first", "pair_second"):
            return builder.extract_value(value, int(operation == "pair_second"))
        if (operation, kind) == ("getiter", types.range_state64_type):
            return self._begin_range(result, value)
        if (operation, kind) == ("iternext", types.range_iter64_type):
            return self._go_through_range(result, value)
        if operation == "getattr" and (type(kind), expression.attr) in _FIELDS:
            return self._field(kind, value, expression.attr)
        if isinstance(kind, types.Record) and kind.typeof(expression.attr) == result == types.float64:
            member = cgutils.get_record_member(
                builder, value, kind.offset(expression.attr), self.context.get_data_type(result)
            )
            return builder.load(member, align=None if kind.aligned else 1)
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        exponent = self.typeof(expression.rhs.name)
        is_square = (
            operation in _POWERS and exponent == _TWO and isinstance(signature.return_type, types.Float)
        )
        if operation in _POWERS and not is_square:
            return super().lower_binop(result, expression, operation)
        if is_square:
            base = self._cast_var(expression.lhs, signature.return_type)
            value = self.builder.fmul(base, base)
        else:
            operands = map(self._cast_var, (expression.lhs, expression.rhs), signature.args)
            value = self._operate(operation, signature.args, *operands)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_call(self, result: Any, expression: Any) -> Any:
        builder, signature = self.builder, self.fndesc.calltypes[expression]
        function, kinds = self.typeof(expression.func.name), signature.args
        name = None if expression.vararg else _name_of(function, kinds)
        arguments = map(self._cast_var, expression.args, kinds)
        if isinstance(function, types.Dispatcher) and not isinstance(signature.return_type, types.Optional):
            value = self._call_kernel(function, expression, signature)
        elif name in _COMPARISONS and len(kinds) > 1:
            value, *others = arguments
            for other in others:  # Python's order, which decides what a NaN does
                value = builder.select(
                    self._operate(_COMPARISONS[name], kinds[:2], other, value), other, value
                )
        elif name is int and len(kinds) == 1:
            value = self._cast_var(expression.args[0], signature.return_type)
        elif name is complex and kinds == (types.float64, types.float64):
            value = builder.gather(self.context.get_value_type(signature.return_type), arguments)
        elif name is range and result == types.range_state64_type:
            limits = [cgutils.intp_t(0)] * (len(kinds) == 1) + [*arguments, cgutils.intp_t(1)]
            value = builder.gather(self.context.get_value_type(result), limits[:3])
        elif getattr(function, "typing_key", None) is len and type(kinds[0]) is types.Array:
            value = builder.extract_value(self._field(kinds[0], next(arguments), "shape"), 0)
        else:
            return super().lower_call(result, expression)
        return self.context.cast(builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        kind, item = self.typeof(array.name), signature.return_type
        if (address := self._element(array, index, getattr(item, "ndim", 0))) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        if isinstance(item, types.Array):
            value = self._view(kind, self.loadvar(array.name), item, address)
        else:
            value = self.context.unpack_value(self.builder, item, address)
        return self.context.cast(self.builder, value, item, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        item = getattr(self.typeof(array.name), "dtype", None)
        if isinstance(item, types.Record) or (address := self._element(array, index)) is None:
            super().lower_setitem(array, index, value, signature)
        else:
            self.context.pack_value(self.builder, item, self._cast_var(value, item), address)

    def _field(self, kind: Any, value: Any, name: str) -> Any:
        return self.context.data_model_manager[kind].get(self.builder, value, name)

    def _operate(self, operation: Any, kinds: tuple[Any, ...], *operands: Any) -> Any:
        builder = self.builder
        if kinds == _COMPLEX_PAIR and operation in (*_SUMS, operator.mul):
            (a, b), (c, d) = ([builder.extract_value(each, part) for part in range(2)] for each in operands)
            if operation in _SUMS:
                return builder.gather(
                    operands[0].type, map(getattr(builder, _SUMS[operation]), (a, b), (c, d))
                )
            ac, bd, ad, bc = map(builder.fmul, (a, b, a, b), (c, d, d, c))
            return builder.gather(operands[0].type, [builder.fsub(ac, bd), builder.fadd(ad, bc)])
        if (operation, *kinds) not in _operators:
            context = self.context.typing_context
            function = context.resolve_value_type(operation)
            signature = function.get_call_type(context, kinds, {})
            _operators[operation, *kinds] = self.context.get_function(function, signature)
        return _operators[operation, *kinds](builder, operands)

    def _call_kernel(self, function: Any, expression: Any, signature: Any) -> Any:
        """An error is passed on as it is, where numba would first work out what kind it is."""
        builder, context, compiled = self.builder, self.context, function.dispatcher.overloads[signature.args]
        self.library.add_linking_library(compiled.library)
        callee = context.declare_function(self.module, compiled.fndesc)
        values = self.fold_call_args(function, signature, expression.args, expression.vararg, expression.kws)
        flattened = context.get_arg_packer(signature.args).as_arguments(builder, values)
        returned, exception = cgutils.alloca_once(builder, callee.args[0].type.pointee), self.function.args[1]
        error = builder.call(callee, [returned, exception, *flattened])
        with builder.if_then(cgutils.is_not_null(builder, error)):
            builder.ret(error)
        return context.get_returned_value(builder, signature.return_type, builder.load(returned))

    def _begin_range(self, iterator: Any, limits: Any) -> Any:
        builder = self.builder
        start, stop, step = (builder.extract_value(limits, part) for part in range(3))
        if not getattr(step, "constant", 0):
            with builder.if_then(cgutils.is_null(builder, step)):
                self.return_exception(ValueError, ("range() arg 3 must not be zero",))
        following = cgutils.alloca_once_value(builder, start)
        if not self._may_be_negative(start) and not self._may_be_negative(step):
            self._never_negative.add(following)
        return builder.gather(self.context.get_value_type(iterator), [following, stop, step])

    def _go_through_range(self, pair: Any, iterator: Any) -> Any:
        """The next number, and whether it is still within the range."""
        builder = self.builder
        following, stop, step = (builder.extract_value(iterator, part) for part in range(3))
        number = builder.load(following)
        if following in self._never_negative:
            self._never_negative.add(number)
        builder.store(builder.add(number, step, flags=["nsw"]), following)
        is_within = builder.icmp_signed("<", number, stop)
        if self._may_be_negative(step):
            is_falling = builder.icmp_signed("<", step, step.type(0))
            is_within = builder.select(is_falling, builder.icmp_signed(">", number, stop), is_within)
        return builder.gather(self.context.get_value_type(pair), [number, is_within])

    def _may_be_negative(self, number: Any) -> bool:
        return getattr(number, "constant", -1) < 0 and number not in self._never_negative

    def _element(self, array: Any, index: Any, axes_left: int = 0) -> Any:
        """The address that whole numbers pick in a contiguous array, or None for any other indexing."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.BaseTuple)
        axes = index_kind.types if is_tuple else (index_kind,)
        is_plain = (
            type(kind) is types.Array
            and kind.layout == "C"
            and (kind.aligned or isinstance(kind.dtype, types.Record))
            and 0 < len(axes) == kind.ndim - axes_left
        )
        if self.context.enable_boundscheck or not (
            is_plain and all(isinstance(a, types.Integer) for a in axes)
        ):
            return None
        builder, fields, indices, offset = (
            self.builder,
            self.loadvar(array.name),
            self.loadvar(index.name),
            None,
        )
        shape = self._field(kind, fields, "shape")
        for axis, axis_kind in enumerate(axes):
            size = builder.extract_value(shape, axis)
            at = builder.extract_value(indices, axis) if is_tuple else indices
            at = self.context.cast(builder, at, axis_kind, types.intp if axis_kind.signed else types.uintp)
            if axis_kind.signed and self._may_be_negative(at):  # it may count from the end
                at = builder.select(builder.icmp_signed("<", at, at.type(0)), builder.add(at, size), at)
            offset = at if offset is None else builder.add(builder.mul(offset, size), at)
        for axis in range(len(axes), kind.ndim):
            offset = builder.mul(offset, builder.extract_value(shape, axis))
        return builder.gep(self._field(kind, fields, "data"), [offset])

    def _view(self, kind: Any, array: Any, view: Any, address: Any) -> Any:
        """The last axes of a contiguous array, from `address`."""
        builder, model = self.builder, self.context.data_model_manager[view]
        parts = {name: self._field(kind, array, name) for name in ("meminfo", "parent", "itemsize")}
        for name in ("strides", "shape"):
            kept = cgutils.unpack_tuple(builder, self._field(kind, array, name))[-view.ndim :]
            parts[name] = cgutils.pack_array(builder, kept)
        parts |= {"data": address, "nitems": functools.reduce(builder.mul, kept)}
        return builder.gather(model.get_value_type(), map(parts.get, model._fields))
