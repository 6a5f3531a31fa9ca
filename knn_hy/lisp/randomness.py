"""SBCL's stream of random numbers."""

from random import Random
from typing import Any

from knn_hy.lisp.conditions import LispError
from knn_hy.lisp.values import FIXNUMS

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
        while (number := self._candidate(limit)) >= limit:
            pass
        return number

    def _candidate(self, limit: int) -> int:
        size = (limit - 1).bit_length()
        if limit < FIXNUMS.stop or limit == 1 << size:
            return self._bits(size)
        # Of a large number, SBCL draws the top word first, and no more if that is too great.
        top = self._bits(32) << size - 32
        return top if top > limit else top | self._bits(size - 32)

    def _bits(self, count: int) -> int:
        """`count` random bits: the lowest 64 first, and of each 64 the higher word first."""
        number = 0
        for shift in range(0, count, 64):
            word = self._twister.getrandbits(32)
            is_double = count - shift > 32
            number |= (word << 32 | self._twister.getrandbits(32) if is_double else word) << shift
        return number % (1 << count)
