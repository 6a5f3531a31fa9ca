"""Decide whether a column holds numbers, times or categories. Only untyped text is a guess."""

from itertools import chain

import numpy as np

from knn_hy.ml.schema.amounts import means_no_number, read_numbers
from knn_hy.ml.schema.categories import as_written, read_categories
from knn_hy.ml.schema.cells import Cells, Typing, is_amount
from knn_hy.ml.schema.fields import FEW, Column, Field
from knn_hy.ml.schema.numbers import is_number
from knn_hy.ml.schema.tables import by_position
from knn_hy.ml.schema.times import MOSTLY, look_like_times, read_times

SAMPLE = 1000  # cells, which show whether a column is worth reading as numbers
# Words among many numbers are slips if they are this few, or fill no more than this share of cells.
STRAY_WORDS, STRAY_SHARE = 3, 0.1
STRAY_SHARE_AMONG_FEW = 0.01
CODE_DIGITS = 5  # as in postal codes


def infer(cells: Cells) -> Column:
    """The column, read as what it holds. Its categories are yet to be `settled`."""
    if cells.declared == "number":
        return read_numbers(cells)
    if cells.declared == "time":
        return read_times(cells)
    if cells.declared == "category" or cells.typing is Typing.EXACT:
        return as_written(cells)

    numbers = read_numbers(cells) if _starts_with_numbers(cells) else None
    if numbers and _has_only_slips(numbers) and _may_be_numbers(cells, numbers):
        return numbers
    words = as_written(cells)
    if numbers and numbers.field.unit and numbers.distinct == 1:
        return words  # such as 1a, 2b and 3c, which only look like numbers with units
    if numbers and len(numbers.strays) and len(numbers.present):
        cause = cells.cite(numbers.strays[0])
        words.remarks.append(f"read the numbers as categories because of {cause}")
    elif numbers and numbers.distinct > FEW:
        words.remarks.append("read the numbers as categories, since they are stored as text")
    elif look_like_times(words.examples(SAMPLE)):
        times = read_times(cells)
        return times if len(times.present) >= MOSTLY * len(words.present) else words
    return words


def read_as(field: Field, cells: Cells) -> Column:
    """The cells of a query, read as that column was in training."""
    if field.kind == "category":
        return read_categories(cells, field)
    if field.kind == "time":
        return read_times(cells, field.date_format)
    return read_numbers(cells, field.unit)


def _starts_with_numbers(cells: Cells) -> bool:
    """Whether most of the first cells that hold anything hold a number."""
    votes: list[bool] = []
    raw = by_position(cells.raw)
    lots = (raw[start : start + SAMPLE].tolist() for start in range(0, len(cells.raw), SAMPLE))
    for cell in chain.from_iterable(lots):
        if isinstance(cell, str):
            if not (cells.notation.is_missing(cell) or means_no_number(cell)):
                votes.append(is_number(cell))
        elif is_amount(cell) and cell == cell:
            votes.append(True)
        if len(votes) == SAMPLE:
            break
    return 2 * sum(votes) > len(votes)


def _has_only_slips(numbers: Column) -> bool:
    """Among a few numbers, a word that recurs is one more level, as in 0, 1, 2, 3+."""
    assert numbers.cells is not None
    strays, count = len(numbers.strays), len(numbers.strays) + len(numbers.present)
    if strays >= len(numbers.present) or not strays:
        return strays < len(numbers.present)
    if numbers.distinct <= FEW:
        return strays <= max(1, STRAY_SHARE_AMONG_FEW * count)
    words = len(np.unique(numbers.cells.distinct.codes[numbers.strays]))
    return words <= STRAY_WORDS or strays <= STRAY_SHARE * count


def _may_be_numbers(cells: Cells, numbers: Column) -> bool:
    """What is typed as text stays text, unless it plainly holds amounts.

    It does if they are many, if its last reader merely did not know a `?`, or if that reader
    typed no column at all.
    """
    if cells.typing is Typing.UNTYPED or any(map(is_amount, cells.distinct.values)):
        return True
    texts = [text for text in map(str, cells.distinct.values) if text]
    written = [text for text in texts if not means_no_number(text)]
    are_digits = all(map(str.isdecimal, written))
    if are_digits and _look_like_codes(written, numbers):
        return False
    has_a_mark = are_digits and len(written) < len(texts)
    return numbers.distinct > FEW or has_a_mark or cells.typing is Typing.LOOSE


def _look_like_codes(digits: list[str], numbers: Column) -> bool:
    """They have a leading zero, or are long and of one length, as postal codes are."""
    assert numbers.cells is not None
    lengths = set(map(len, digits))
    # Salaries may be of one length too, but they seldom recur.
    seldom_recur = numbers.distinct > max(FEW, len(numbers.present) / 2)
    may_be_amounts = numbers.cells.typing is Typing.LOOSE and seldom_recur
    is_one_length = min(lengths) == max(lengths) >= CODE_DIGITS and not may_be_amounts
    return is_one_length or any(text[0] == "0" != text for text in digits)
