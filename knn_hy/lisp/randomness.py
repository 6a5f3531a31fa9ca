"""SBCL's stream of random numbers."""

from random import Random
from typing import Any

from knn_hy.lisp.conditions import LispError

SBCL_SEED = 5489
_WORD = 2**32
_STATE_WORDS = 624


class RandomState:
    """The Mersenne Twister as a fresh SBCL starts it, or from another `seed`."""

    def __init__(self, seed: int = SBCL_SEED) -> None:
        self._twister = Random()
        self.restart(seed)

    def restart(self, seed: int = SBCL_SEED) -> None:
        """Go back to the start of the stream. Python seeds its own twister another way."""
        words = [seed % _WORD]
        for index in range(1, _STATE_WORDS):
            words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + index) % _WORD)
        self._twister.setstate((3, (*words, _STATE_WORDS), None))

    def random(self, limit: float) -> Any:
        """A number from 0 up to but not including `limit`: whole if `limit` is."""
        if isinstance(limit, bool) or not isinstance(limit, int | float) or not limit > 0:
            raise LispError(f"random needs a limit above 0, not {limit!r}", "type-error")
        if isinstance(limit, float):
            high = self._bits(31) >> 11
            return limit * ((high << 32 | self._bits(32)) / 2**52)
        while (number := self._bits((limit - 1).bit_length())) >= limit:
            pass
        return number

    def _bits(self, count: int) -> int:
        """The low `count` bits of as many 32-bit words as that takes."""
        number = 0
        for _ in range(0, count, 32):
            number = number << 32 | self._twister.getrandbits(32)
        return number % (1 << count)
