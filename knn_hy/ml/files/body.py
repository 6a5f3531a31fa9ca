"""Parse the data rows of delimited text, and see that none has too many cells or too few."""

import io
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_hy.errors import InputError
from knn_hy.ml.display import counted
from knn_hy.ml.files.contents import Bytes, MappedFile, decoded, not_text
from knn_hy.ml.files.separators import Record, line_start, records
from knn_hy.ml.files.table import LEAST_FILLED, MOST_THREADS, check_size, on_all_cores

PIECE_BYTES = 2**23
COLUMNS_TO_A_PIECE = (
    200  # pandas spends time on each column of each piece, so wider ones are longer
)

# From 3.1, pandas reads a file on all cores by itself. Before, it also dropped the digits after
# the 17th, zeros included, unless it was told not to.
_HAS_NEW_PARSER = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_EXACT_FLOATS: dict[str, Any] = {} if _HAS_NEW_PARSER else {"float_precision": "round_trip"}


class Shapes(NamedTuple):
    """Each row's line, its number of cells, and that number up to the last filled one."""

    lines: NDArray[np.int64]
    widths: NDArray[np.int64]
    extents: NDArray[np.int64]

    @classmethod
    def even(cls, first_line: int, count: int, width: int) -> "Shapes":
        widths = np.broadcast_to(np.int64(width), count)
        return cls(np.arange(first_line, first_line + count), widths, widths)


class _Piece(NamedTuple):
    """A run of whole lines. It `is_even` if each is a row with the right number of cells."""

    start: int
    end: int
    lines: int
    quotes: int
    is_even: bool


@dataclass(frozen=True)
class Body:
    """The rows of delimited UTF-8 from `line` on.

    They are parsed a piece at a time, on all cores, so that a flaw slows down one piece only.
    """

    data: Bytes
    line: int
    separator: str
    width: int
    decimal: str
    missing: Collection[str]  # any other text spoils a column of numbers

    def parse(
        self, plain: Collection[int], words: Collection[int] = ()
    ) -> tuple[pd.DataFrame, Shapes]:
        """The cells of every row, blank or not, as text but for the `plain` columns of numbers.

        pandas stores text fastest when left to find that it is text, as in columns of `words`.
        """
        pieces = self._pieces()
        shapes, parts = self._shapes(pieces), []
        words = words if _HAS_NEW_PARSER else ()
        is_even = all(piece.is_even for piece in pieces)
        if isinstance(self.data, MappedFile) and is_even and _HAS_NEW_PARSER:
            parts = [self._read_file(self.data, plain, words)]
        if not parts or len(parts[0]) != len(shapes.lines):
            parts = on_all_cores(
                lambda each: self._read(each, range(self.width), plain, words), pieces
            )

        def is_spoilt(position: int, dtype: Any) -> bool:
            """By words among numbers, or by numbers alone where words began."""
            if position in plain:
                return dtype.kind not in "iuf"
            return position in words and not isinstance(dtype, pd.StringDtype)

        spoilt = sorted(
            {at for part in parts for at, dtype in enumerate(part.dtypes) if is_spoilt(at, dtype)}
        )
        cells = _joined(parts)
        if spoilt:
            cells[spoilt] = self.text(spoilt)
        if len(shapes.lines) != len(cells):
            raise InputError("its quotation marks do not pair up")
        return cells, shapes

    def text(self, positions: list[Any]) -> pd.DataFrame:
        """Some columns as they were written."""
        parts = on_all_cores(lambda piece: self._read(piece, positions), self._pieces())
        return pd.concat(parts, ignore_index=True)

    def _pieces(self) -> list[_Piece]:
        """None ends inside quotation marks."""
        pieces: list[_Piece] = []
        for piece in on_all_cores(self._surveyed, list(self._places())):
            if pieces and pieces[-1].quotes % 2:
                start, _, lines, quotes, _ = pieces.pop()
                piece = _Piece(start, piece.end, lines + piece.lines, quotes + piece.quotes, False)
            pieces.append(piece)
        return pieces

    def _places(self) -> Iterator[slice]:
        start = line_start(self.data, self.line - 1)
        while start < len(self.data):
            size = PIECE_BYTES * (1 + self.width // COLUMNS_TO_A_PIECE)
            end = line_start(self.data, 1, min(start + size, len(self.data)))
            yield slice(start, end)
            start = end

    def _surveyed(self, place: slice) -> _Piece:
        """pandas neither tells lines nor minds a short row, so the separators are counted here."""
        codes = np.frombuffer(self.data, np.uint8)[place]

        def positions(mark: bytes) -> NDArray[np.intp]:
            is_there = self.data.find(mark, place.start, place.stop) >= 0
            return np.flatnonzero(codes == ord(mark)) if is_there else np.empty(0, np.intp)

        starts = np.append(0, np.flatnonzero(codes[:-1] == ord("\n")) + 1)
        quotes, returns = positions(b'"'), positions(b"\r")
        lone_returns = np.count_nonzero(codes[returns[returns < len(codes) - 1] + 1] != ord("\n"))
        is_even = self.separator != " " and not lone_returns and len(quotes) % 2 == 0
        if is_even:
            before = _counter(codes == ord(self.separator))
            counts = np.diff(before(np.append(starts, len(codes))))
            rows = starts.searchsorted(quotes, "right") - 1
            np.subtract.at(counts, rows[::2], np.diff(before(quotes))[::2])  # those within quotes
            is_even = np.array_equal(rows[::2], rows[1::2]) and not (counts != self.width - 1).any()
        return _Piece(
            place.start, place.stop, len(starts) + int(lone_returns), len(quotes), is_even
        )

    def _shapes(self, pieces: list[_Piece]) -> Shapes:
        count = sum(piece.lines for piece in pieces)
        # Rows that are blank or short cost as much as full ones, which have a separator to a cell.
        check_size(count, self.width, int(len(self.data) * 2 * LEAST_FILLED))
        if all(piece.is_even for piece in pieces):
            return Shapes.even(self.line, count, self.width)
        parts, line = [], self.line
        for piece in pieces:
            even = Shapes.even(line, piece.lines, self.width)
            parts.append(even if piece.is_even else self._scanned(piece, line))
            line += piece.lines
        return Shapes(*map(np.concatenate, zip(*parts, strict=True)))

    def _scanned(self, piece: _Piece, line: int) -> Shapes:
        text = decoded(self.data[piece.start : piece.end])

        def scan(strict: bool) -> list[tuple[int, int, int]]:
            rows = records(text, self.separator, line, strict)
            return [(start, len(cells), extent(cells)) for start, cells in rows]

        scanned = scan(strict=False)
        if (
            len(scanned) < piece.lines
        ):  # cells hold line breaks, or a stray quotation mark ate lines
            scan(strict=True)
        return Shapes(*np.array(scanned).reshape(-1, 3).T)

    def _read(
        self,
        piece: _Piece,
        used: Collection[int],
        numeric: Collection[int] = (),
        words: Collection[int] = (),
    ) -> pd.DataFrame:
        text: Any = memoryview(self.data)[piece.start : piece.end]
        if not piece.is_even or text[:1] == b"\xef":  # which may start a byte-order mark
            text = decoded(bytes(text)).encode()
        # pandas takes the number of columns from the first line.
        text = b"".join([(self.separator.join("x" * self.width) + "\n").encode(), text])
        some = None if piece.is_even and len(used) == self.width else list(used)
        options = {"header": 0, "usecols": some, "skipinitialspace": b" " in text}
        return self._parsed(io.BytesIO(text), numeric, words, low_memory=False, **options)

    def _read_file(
        self, file: MappedFile, numeric: Collection[int], words: Collection[int]
    ) -> pd.DataFrame:
        """The quickest way, for a file that needs no mending: it copies nothing."""
        has_spaces = file.find(b" ", line_start(file, self.line - 1)) >= 0
        options = {"header": None, "skiprows": self.line - 1, "skipinitialspace": has_spaces}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return self._parsed(file.path, numeric, words, compression=None, **options)

    def _parsed(
        self, source: Any, numeric: Collection[int], words: Collection[int], **options: Any
    ) -> pd.DataFrame:
        marks: dict[Any, Any] = dict.fromkeys(numeric, tuple(self.missing))
        texts = set(range(self.width)) - {*numeric, *words}
        try:
            part: pd.DataFrame = pd.read_csv(
                source,
                sep=self.separator,
                names=range(self.width),
                index_col=False,
                dtype=dict.fromkeys(texts, object) if numeric or words else object,
                na_values=marks,
                na_filter=bool(numeric),
                keep_default_na=False,
                decimal=self.decimal,
                skip_blank_lines=False,
                **options | _EXACT_FLOATS,
            )
        except pd.errors.ParserError:
            raise InputError("a quotation mark is not closed") from None
        except UnicodeError:
            raise not_text() from None
        return part


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """On all cores, each with its share of the columns."""
    if len(parts) == 1:
        return parts[0]
    shares = np.array_split(np.arange(parts[0].shape[1]), MOST_THREADS)

    def join(share: NDArray[np.intp]) -> pd.DataFrame:
        return pd.concat(
            [part.iloc[:, share[0] : share[-1] + 1] for part in parts], ignore_index=True
        )

    return pd.concat(on_all_cores(join, [share for share in shares if len(share)]), axis="columns")


def _counter(marks: NDArray[np.bool_]) -> Callable[[NDArray[np.intp]], NDArray[np.int64]]:
    """A function that counts the marks before given positions. It adds them up 64 at a time."""
    bits = np.packbits(marks, bitorder="little")
    words = np.append(bits, np.zeros(8 - len(bits) % 8, np.uint8)).view("<u8")
    totals = np.bitwise_count(words).cumsum(dtype=np.int64)

    def before(positions: NDArray[np.intp]) -> NDArray[np.int64]:
        word, bit = positions >> 6, (positions & 63).astype(np.uint64)
        counts: NDArray[np.int64] = totals[word] - np.bitwise_count(words[word] >> bit)
        return counts

    return before


def extent(cells: list[str]) -> int:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def check_widths(
    shapes: Shapes, is_data: NDArray[np.bool_], first_rows: list[Record], header: list[str]
) -> None:
    """Refuse a row whose cells may have slid sideways. Trailing separators are harmless."""
    usual = mode(len(row.cells) for row in first_rows)
    used = max(extent(header), mode(extent(row.cells) for row in first_rows))
    is_odd = is_data & (shapes.widths != usual) & (shapes.widths != used) & (shapes.extents != used)
    if is_odd.any():
        line, width = shapes.lines[is_odd.argmax()], shapes.widths[is_odd.argmax()]
        too_many = "quote a cell that holds the separator"
        hint = too_many if width > usual else "a missing value needs a cell"
        raise InputError(f"line {line} has {counted(width, 'cell')}, not {usual}: {hint}")
