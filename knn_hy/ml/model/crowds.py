"""Count identical rows, so that a query near thousands of them need not list them all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_hy.ml.engine import Floats, Integers
from knn_hy.ml.model.sparse import Compressed

SMALL_TABLE = 2048
SAMPLE_STRIDE = 17
CROWD = 4  # equal rows in the sample; the table then has some 70
VALUES_AT_ONCE = 1 << 18


class Thinned(NamedTuple):
    """The rows that remain when only the first `limit` copies of a row are kept.

    Rows are copies if they are equal and of one kind. A later copy is never among the first
    `limit` neighbours, and it cannot move the distance of the last of them. It matters only as a
    vote in a tie, which the last kept copy casts for it.
    """

    limit: int
    rows: Integers
    copies: Integers  # for each row of the table, how many rows it votes for
    stand_ins: Integers  # for each row of the table, an identical kept row that has one vote
    carriers: Integers  # for each row of the table, the kept row that votes for it


def has_crowds(rows: Floats | Compressed, kinds: Integers) -> bool:
    """Whether a sample shows many copies of some row. A wrong guess costs only time."""
    if len(rows) <= SMALL_TABLE:
        return False
    hashes = np.sort(row_hashes(rows[::SAMPLE_STRIDE], kinds[::SAMPLE_STRIDE]))
    return bool((hashes[CROWD - 1 :] == hashes[: 1 - CROWD]).any())


def thin(rows: Floats, kinds: Integers, limit: int) -> Thinned:
    order = _equal_rows_together(rows, kinds)
    starts = np.flatnonzero(_differs_from_previous(rows, kinds, order))
    sizes = np.diff(starts, append=len(rows))
    earlier_copies = np.arange(len(rows)) - starts.repeat(sizes)
    copies = np.zeros(len(rows), dtype=np.intp)
    copies[order[earlier_copies < limit]] = 1
    crowded = sizes > limit
    copies[order[starts[crowded] + limit - 1]] += sizes[crowded] - limit
    stand_ins = np.empty_like(copies)
    stand_ins[order] = np.where(copies[order] == 1, order, order[starts].repeat(sizes))
    carriers = np.empty_like(copies)
    carriers[order] = order[starts.repeat(sizes) + np.minimum(earlier_copies, limit - 1)]
    return Thinned(limit, np.flatnonzero(copies), copies, stand_ins, carriers)


def _equal_rows_together(rows: Floats, kinds: Integers) -> Integers:
    """Row numbers by hash and then by number. Both go in one key, as plain sorts are fastest."""
    number_bits = np.uint64((1 << len(rows).bit_length()) - 1)
    keys = row_hashes(rows, kinds) & ~number_bits | np.arange(len(rows), dtype=np.uint64)
    keys.sort()
    return (keys & number_bits).astype(np.intp)


def _differs_from_previous(rows: Floats, kinds: Integers, order: Integers) -> NDArray[np.bool_]:
    differs = np.ones(len(rows), dtype=bool)
    step = max(1, VALUES_AT_ONCE // rows.shape[1])
    for start in range(1, len(rows), step):
        chosen = order[start - 1 : start + step]
        block, sorts = rows.take(chosen, axis=0), kinds[chosen]
        unequal = (block[1:] != block[:-1]).any(axis=1)
        differs[start : start + step] = unequal | (sorts[1:] != sorts[:-1])
    return differs


def row_hashes(rows: Floats, kinds: Integers) -> NDArray[np.uint64]:
    halves = rows.view(np.uint32)
    mixers = np.random.default_rng(0).integers(1 << 64, size=halves.shape[1] + 1, dtype=np.uint64)
    hashes: NDArray[np.uint64] = np.einsum("ij,j->i", halves, mixers[1:])
    hashes += kinds.astype(np.uint64) * mixers[0]
    return hashes
