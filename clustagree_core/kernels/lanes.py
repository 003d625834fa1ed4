"""Runs of float32 values that kernels treat as one.

numba vectorises a simple loop by itself, but it will not keep running minima and several
accumulators in registers across loops, which is what a nearest-centre search needs. LLVM maps
these operations to whatever the processor has (AVX-512, AVX2 or NEON). They come in two lengths,
and wherever a vector is expected, a number stands for itself in every lane.

numba's disk cache does not notice edits here: delete `__pycache__` after changing this file.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16  # features of one item
TILE = 32  # items side by side: two AVX-512 registers, so that each loaded factor is used twice


class _Lanes(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(name=f"Lanes{count}")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.FloatType(), lanes.count))


def _operation(returns: Any = None, count: int = 0) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM instructions callable from kernels.

    It works on `count` lanes, or as many as its arguments have, and by default returns as many.
    """

    def generate(emit: Callable[..., Any]) -> Any:
        def typed(*kinds: Any) -> tuple[Any, Any]:
            lanes = _Lanes(count) if count else next(k for k in kinds if isinstance(k, _Lanes))

            def codegen(context: Any, builder: Any, _: Any, values: Any) -> Any:
                result = emit(builder, *_operands(context, builder, lanes, kinds, values))
                return context.get_dummy_value() if returns == types.none else result

            return (returns or lanes)(*kinds), codegen

        # numba reads an intrinsic's arity from its parameter list.
        typers = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        )
        return intrinsic(typers[emit.__code__.co_argcount - 2])

    return generate


def _operands(context: Any, builder: Any, lanes: _Lanes, kinds: Any, values: Any) -> list[Any]:
    """A leading array becomes a pointer to vectors, followed by its index; the rest, vectors."""
    vector, operands = context.get_value_type(lanes), []
    for position, (kind, value) in enumerate(zip(kinds, values, strict=True)):
        if isinstance(kind, types.Array):
            assert (kind.dtype, kind.layout) == (types.float32, "C")
            operands.append((context.make_array(kind)(context, builder, value).data, vector))
        elif position == 1 and isinstance(kinds[0], types.Array):
            operands.append(context.cast(builder, value, kind, types.intp))
        elif isinstance(kind, _Lanes):
            operands.append(value)
        else:
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(ir.Constant(vector, None), number, ir.IntType(32)(0))
            operands.append(_shuffle(builder, first, [0] * lanes.count))
    return operands


def _address(builder: Any, buffer: Any, start: Any) -> Any:
    data, vector = buffer
    return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    positions = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(vector, vector, positions)


def _call_llvm(builder: Any, name: str, *vectors: Any) -> Any:
    vector = vectors[0].type
    signature = ir.FunctionType(vector, [vector] * len(vectors))
    name = f"llvm.{name}.v{vector.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _load(builder: Any, buffer: Any, start: Any) -> Any:
    return builder.load(_address(builder, buffer, start), align=4)


def _splat(builder: Any, value: Any) -> Any:
    return value


load, load_tile = (_operation(count=count)(_load) for count in (LANES, TILE))
splat, splat_tile = (_operation(count=count)(_splat) for count in (LANES, TILE))


@_operation(types.none)
def store(builder: Any, buffer: Any, start: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, buffer, start), align=4)


@_operation()
def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@_operation()
def subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b)


@_operation()
def multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b)


@_operation()
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return _call_llvm(builder, "fmuladd", a, b, c)


@_operation()
def square_root(builder: Any, vector: Any) -> Any:
    return _call_llvm(builder, "sqrt", vector)


@_operation()
def if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@_operation()
def minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_operation(types.float32)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes, added in the same order on every processor."""
    while half := vector.type.count // 2:
        low, high = (_shuffle(builder, vector, [*range(at, at + half)]) for at in (0, half))
        vector = builder.fadd(low, high)
    return builder.extract_element(vector, ir.IntType(32)(0))


@_operation(types.int64)
def differing(builder: Any, a: Any, b: Any) -> Any:
    """One bit for each lane in which `a` and `b` differ."""
    bits = builder.bitcast(builder.fcmp_ordered("!=", a, b), ir.IntType(a.type.count))
    return builder.zext(bits, ir.IntType(64))


def _lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def codegen(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return types.int64(types.int64), codegen


lowest_bit: Any = intrinsic(_lowest_bit)
