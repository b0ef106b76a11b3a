"""Random numbers that depend on a seed and a place alone, so that any draw can be shown again."""

from treetutor.jit.compiling import jitable

N_OUTCOMES = 2**32
_LOW_BITS = N_OUTCOMES - 1


@jitable
def hash32(number: int) -> int:
    """A 32-bit integer hash whose products stay below 2**63, so Python and numba agree."""
    number &= _LOW_BITS
    number = ((number ^ (number >> 16)) * 0x21F0AAAD) & _LOW_BITS
    number = ((number ^ (number >> 15)) * 0x735A2D97) & _LOW_BITS
    return number ^ (number >> 15)


@jitable
def seed_at(seed: int, place: int) -> int:
    """The seed of one node of a tree, or of one member of an ensemble."""
    return hash32(hash32(seed) + int(place))
