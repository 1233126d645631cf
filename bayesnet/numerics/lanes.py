"""Eight floats, or sixteen single-precision ones, as one value inside kernels.

Numba vectorises long loops only, and a row of a network is short. These operations become single
instructions where the processor has them, and LLVM splits them where it does not. Nothing here
checks bounds: arrays are C-ordered, and their last axis is padded to whole groups of `WIDTH`.

This rests on Numba's low-level extension interface, so use it only in the loops that take most of
a study's time. ``python -m benchmarks.lanes`` compares the estimator's with plain loops.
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

WIDTH, SINGLE_WIDTH = 8, 16


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")

    @property
    def vector(self) -> Any:
        if self.dtype == types.float32:
            return ir.VectorType(ir.FloatType(), SINGLE_WIDTH)
        element = ir.IntType(64) if self.dtype == types.int64 else ir.DoubleType()
        return ir.VectorType(element, WIDTH)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _lanes_among(*kinds: Any) -> Any:
    """The one type of lanes that is among these, or None."""
    found = {kind for kind in kinds if isinstance(kind, _LanesType)}
    return found.pop() if len(found) == 1 else None


def _widened(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments, with each plain number repeated in every lane."""
    lanes = _lanes_among(*signature.args)
    empty, firsts = lanes.vector(None), ir.VectorType(ir.IntType(32), lanes.vector.count)(None)

    def repeated(value: Any, kind: Any) -> Any:
        number = context.cast(builder, value, kind, lanes.dtype)
        first = builder.insert_element(empty, number, ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, firsts)

    each = zip(values, signature.args, strict=True)
    return [value if kind == lanes else repeated(value, kind) for value, kind in each]


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    kind, vector = ir.FunctionType(returns, [value.type for value in values]), values[-1].type
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Where the first two arguments, an array and a tuple of indices, point."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    given = zip(cgutils.unpack_tuple(builder, values[1]), signature.args[1], strict=True)
    indices = [context.cast(builder, index, own, types.intp) for index, own in given]
    pointer = cgutils.get_item_pointer(context, builder, kind, array, indices)
    return builder.bitcast(pointer, _LanesType(kind.dtype).vector.as_pointer())


def _define_arithmetic(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _lanes_among(a, b))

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
    """The values that start at ``array[index]``."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LanesType(array.dtype)(array, index), build


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, index, lanes), build


@intrinsic
def zeros(_: Any) -> Any:
    """In double precision."""
    doubles = _LanesType(types.float64)
    return doubles(), lambda *_: doubles.vector(None)


@intrinsic
def lane(_: Any, lanes: Any, position: Any) -> Any:
    return lanes.dtype(
        lanes, position
    ), lambda context, builder, signature, values: builder.extract_element(*values)


@intrinsic
def magnitude(_: Any, lanes: Any) -> Any:
    return lanes(lanes), lambda context, builder, signature, values: _call(
        builder, "fabs", lanes.vector, *values
    )


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    return lanes(lanes), lambda context, builder, signature, values: _call(
        builder, "sqrt", lanes.vector, *values
    )


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    return lanes.dtype(lanes), lambda context, builder, signature, values: _call(
        builder, "vector.reduce.fadd", lanes.vector.element, lanes.vector.element(0), *values
    )


@intrinsic
def if_above(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, ``then if left > right else otherwise``."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, yes, no = _widened(context, builder, signature, values)
        return builder.select(builder.fcmp_ordered(">", a, b), yes, no)

    return _lanes_among(left, right, then, otherwise)(left, right, then, otherwise), build


@intrinsic
def bits_above(_: Any, left: Any, right: Any) -> Any:
    """An integer whose bit k says whether ``left > right`` in lane k."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.fcmp_ordered(">", *_widened(context, builder, signature, values))
        return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))

    return types.int64(left, right), build


@intrinsic
def add_common_bits(_: Any, counts: Any, lanes: Any, word: Any) -> Any:
    """Lane by lane, integer `counts` plus how many bits these integers share with `word`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        before, *both = _widened(context, builder, signature, values)
        return builder.add(before, _call(builder, "ctpop", lanes.vector, builder.and_(*both)))

    return lanes(counts, lanes, word), build


@intrinsic
def no_counts(_: Any) -> Any:
    integers = _LanesType(types.int64)
    return integers(), lambda *_: integers.vector(None)


@intrinsic
def as_floats(_: Any, counts: Any) -> Any:
    doubles = _LanesType(types.float64)
    return doubles(counts), lambda context, builder, signature, values: builder.sitofp(
        *values, doubles.vector
    )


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
