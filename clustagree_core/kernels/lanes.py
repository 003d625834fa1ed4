"""Sixteen float32 values that kernels treat as one.

numba vectorises a simple loop by itself, but it will not keep running minima and several
accumulators in registers across loops, which is what a nearest-centre search needs. LLVM maps
these operations to whatever the processor has (AVX-512, AVX2 or NEON).

numba's disk cache does not notice edits here: delete `__pycache__` after changing this file.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType()
_buffer = types.float32[::1]


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM instructions callable from kernels."""

    def generate(emit: Callable[..., Any]) -> Any:
        def codegen(context: Any, builder: Any, _: Any, values: Any) -> Any:
            operands = [
                context.make_array(kind)(context, builder, value).data if kind == _buffer else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            result = emit(builder, *operands)
            return context.get_dummy_value() if signature.return_type == types.none else result

        typed = signature, codegen
        # numba reads an intrinsic's arity from its parameter list.
        typers = (
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
            lambda _, a, b, c, d: typed,
        )
        return intrinsic(typers[len(signature.args) - 1])

    return generate


def _address(builder: Any, buffer: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(buffer, [start]), _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    positions = ir.Constant(ir.VectorType(ir.IntType(32), LANES), order)
    return builder.shuffle_vector(vector, vector, positions)


def _broadcast(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * LANES)


def _call_llvm(builder: Any, name: str, *vectors: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, vectors)


@_operation(_lanes(_buffer, types.intp))
def load(builder: Any, buffer: Any, start: Any) -> Any:
    return builder.load(_address(builder, buffer, start), align=4)


@_operation(types.none(_buffer, types.intp, _lanes))
def store(builder: Any, buffer: Any, start: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, buffer, start), align=4)


@_operation(_lanes(types.float32))
def splat(builder: Any, value: Any) -> Any:
    """`value` in every lane."""
    return _broadcast(builder, value)


@_operation(_lanes(_buffer, types.intp))
def load_splat(builder: Any, buffer: Any, position: Any) -> Any:
    """`buffer[position]` in every lane, without numba's check for a negative index."""
    return _broadcast(builder, builder.load(builder.gep(buffer, [position])))


@_operation(_lanes(_lanes, _lanes))
def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@_operation(_lanes(_lanes, _lanes))
def subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b)


@_operation(_lanes(_lanes, _lanes, _lanes))
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return _call_llvm(builder, "fmuladd", a, b, c)


@_operation(_lanes(_lanes))
def square_root(builder: Any, vector: Any) -> Any:
    return _call_llvm(builder, "sqrt", vector)


@_operation(_lanes(_lanes, _lanes, _lanes, _lanes))
def if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@_operation(_lanes(_lanes, _lanes))
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_operation(types.float32(_lanes))
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, added in the same order on every processor."""
    step = LANES // 2
    while step:
        vector = builder.fadd(vector, _shuffle(builder, vector, [i ^ step for i in range(LANES)]))
        step //= 2
    return builder.extract_element(vector, ir.IntType(32)(0))


@_operation(types.int64(_lanes, _lanes))
def differing(builder: Any, a: Any, b: Any) -> Any:
    """One bit for each lane in which `a` and `b` differ."""
    bits = builder.bitcast(builder.fcmp_ordered("!=", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(types.int64(types.int64))
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return builder.cttz(bits, ir.IntType(1)(1))
