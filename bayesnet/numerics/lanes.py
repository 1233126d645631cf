"""Eight floats as one value inside kernels.

Numba vectorises long loops only, and a row of a network is short. These operations become single
instructions where the processor has them, and LLVM splits them where it does not. Nothing here
checks bounds: arrays are C-ordered, and their last axis is padded to whole groups of `WIDTH`.

This rests on Numba's low-level extension interface, so use it only where
``python -m benchmarks.lanes`` shows a gain of a half or more over plain loops.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper

# An intrinsic is called without its first argument, which its own annotations cannot express.
intrinsic: Callable[..., Any] = extending.intrinsic

WIDTH = 8
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


def _repeat(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, WIDTH), None)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _widened(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments, with each plain number repeated in every lane."""
    return [
        value
        if kind == _LANES
        else _repeat(builder, context.cast(builder, value, kind, types.float64))
        for kind, value in zip(signature.args, values, strict=True)
    ]


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Where the first two arguments, an array and a tuple of indices, point."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    indices = cgutils.unpack_tuple(builder, values[1])
    pointer = cgutils.get_item_pointer(context, builder, kind, array, indices)
    return builder.bitcast(pointer, _DOUBLES.as_pointer())


def _define_arithmetic(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_widened(context, builder, signature, values))

    for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(operation, *pair)(build)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.iadd, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.isub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The eight values that start at ``array[index]``."""
    return _LANES(array, index), lambda context, builder, signature, values: builder.load(
        _address(context, builder, signature, values), align=8
    )


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, index, lanes), build


@intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda *_: _DOUBLES(None)


@intrinsic
def lane(_: Any, lanes: Any, position: Any) -> Any:
    return types.float64(
        lanes, position
    ), lambda context, builder, signature, values: builder.extract_element(*values)


@intrinsic
def magnitude(_: Any, lanes: Any) -> Any:
    return _LANES(lanes), lambda context, builder, signature, values: _call(
        builder, "llvm.fabs.v8f64", _DOUBLES, *values
    )


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    return types.float64(lanes), lambda context, builder, signature, values: _call(
        builder, "llvm.vector.reduce.fadd.v8f64", ir.DoubleType(), ir.DoubleType()(0), *values
    )


@intrinsic
def if_above(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, ``then if left > right else otherwise``."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, yes, no = _widened(context, builder, signature, values)
        return builder.select(builder.fcmp_ordered(">", a, b), yes, no)

    return _LANES(left, right, then, otherwise), build


@intrinsic
def bits_above(_: Any, left: Any, right: Any) -> Any:
    """An integer whose bit k says whether ``left > right`` in lane k."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.fcmp_ordered(">", *_widened(context, builder, signature, values))
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(left, right), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""
    return types.int64(bits), lambda context, builder, signature, values: builder.cttz(
        values[0], ir.IntType(1)(0)
    )


@allocating_helper
def workspace(layers: int, rows: int, columns: int) -> Floats:
    """An uninitialised array whose padded rows each start a cache line."""
    padded = (columns + WIDTH - 1) // WIDTH * WIDTH
    size = layers * rows * padded
    memory = np.empty(size + WIDTH)
    start = -np.int64(memory.ctypes.data // 8) % WIDTH
    return memory[start : start + size].reshape((layers, rows, padded))
