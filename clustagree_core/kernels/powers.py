"""Powers in plain float32 arithmetic, which the compiler can vectorise, unlike a call to `pow`."""

import math

import numpy as np

from clustagree_core.kernels.compile import inlined

_FRACTION_BITS = 23
_ROOT_HALF_BITS = np.float32(math.sqrt(0.5)).view(np.int32)
_LEAST_EXPONENT = np.float32(-80)  # products of smaller results would be subnormal, and slow
_ONE = np.float32(1)
# Taylor series, highest term first: log2((1 + s) / (1 - s)) / s in s², and 2^x in x.
_LOG_TERMS = tuple(np.float32(2 / math.log(2) / odd) for odd in (7, 5, 3, 1))
_EXP_TERMS = tuple(np.float32(math.log(2) ** i / math.factorial(i)) for i in range(6, -1, -1))


@inlined
def small_power(base: np.float32, exponent: np.float32) -> np.float32:
    """For a positive base and a result of at most 1. Good to five digits, and at least 2^-80."""
    bits = np.float32(base).view(np.int32)
    octaves = np.int32(bits - _ROOT_HALF_BITS) >> _FRACTION_BITS
    near_one = np.int32(bits - (octaves << _FRACTION_BITS)).view(np.float32)
    s = (near_one - _ONE) / (near_one + _ONE)
    logarithm = np.float32(np.int32(octaves)) + s * _polynomial(_LOG_TERMS, s * s)
    scaled = max(exponent * logarithm, _LEAST_EXPONENT)
    whole = np.rint(scaled)
    rest = np.float32(_polynomial(_EXP_TERMS, scaled - whole)).view(np.int32)
    return np.int32(rest + (np.int32(whole) << _FRACTION_BITS)).view(np.float32)


@inlined
def _polynomial(terms: tuple[np.float32, ...], x: np.float32) -> np.float32:
    value = terms[0]
    for position in range(1, len(terms)):
        value = value * x + terms[position]
    return value
