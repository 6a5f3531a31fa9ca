"""Find the columns that are no features: ids, dates, free text, and the label under other names."""

import re

import numpy as np

from knn_hy.ml.files.numeric_dates import holds_dates, is_named_like_a_time
from knn_hy.ml.files.table import Table, unnamed, words_of
from knn_hy.ml.schema import Column
from knn_hy.ml.schema.fields import FEW

FEATURE, LABEL = "feature", "label"
ID, DATES, FREE_TEXT, EMPTY = "an id", "dates or times", "free text", "empty"
TWIN, META, ASKED = "the label under other names", "as the file declares", "as asked"
GROUP, TIME = "the groups", "the order in time"

NEARLY_ALL = 0.85  # of a numbering's values are different
ROWS_TO_SHOW_A_PATTERN = 20
ROWS_TO_SHOW_A_COUNT = 50  # where neither its name nor its place says that a column counts
ROWS_TO_SHOW_A_TWIN = 100  # of two classes, which a plain flag may match in a small table
SERIAL_DIGITS = 6  # or one more, in a column that has a name
SENTENCE_WORDS = 6

_ID_WORDS = {"id", "ids", "uuid", "guid", "mrn", "ssn"}
_NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "key", "ref", "serial"}
_SUBJECT = (
    "subject|subj|patient|participant|person|student|customer|client|user|respondent|member"
    "|speaker|volunteer|donor"
)
_THING = "row|record|obs|observation|sample|case|example|instance|item"
_OWNER = "cust|emp|employee|passenger|order|account|product|loan|session|movie|transaction|store"
_SUBJECT_NAME = re.compile(rf"({_SUBJECT})[ _.-]?(?P<tag>#|no\.?|nb?r|num|number|code|key|name)?")
_JOINED_ID = re.compile(rf"({_SUBJECT}|{_THING}|{_OWNER})id")
# Any other name that ends so is taken for a shortened one, as `pid` and `USUBJID` are.
_WORD_ENDING_IN_ID = re.compile(
    r".*(acid|valid|lipid|brid|grid|paid|solid|fluid|quid|rapid|humid|covid|rigid|[ru]rbid|morbid"
    r"|[cdlmnrv]oid|otid|phid|chid|smid|amid|resid|madrid)|(medic|r|m|l|s)?aid|(max|min)?bid"
    r"|arid|s?kid|(eye)?lid|mid|vivid"
)
_NUMBERING_NAME = re.compile(rf"#|index|idx|row ?names?|unnamed:? \d+|day|{_THING}")
# A small table may well have hours from 1 to 12.
MEASURES = {
    *("age", "time", "year", "month", "week", "hour", "minute", "second", "experience", "tenure"),
    *("size", "length", "width", "height", "depth", "span", "distance", "mass", "weight", "speed"),
    *("count", "dose", "level", "score", "value", "amount", "quantity", "price", "rank", "day"),
}
_REMARKS = re.compile(r"(note|remark|comment)s?", re.IGNORECASE)
_VARIABLE = re.compile(r"[a-hu-z]|([fvxXV]|feature[ _]?)\d+")


def role_of(column: Column, table: Table) -> str:
    """What the column is, unless it is the label."""
    if np.isnan(column.span[0]):
        return EMPTY
    if column.field.kind == "time" or holds_dates(column):
        return DATES
    if _is_named_as_an_id(column):
        return ID
    if not column.is_numeric:
        return _role_of_text(column)
    if column.is_whole and not column.field.unit and _numbers_the_rows(column, table):
        return DATES if is_named_like_a_time(column) else ID
    return FEATURE


def is_for_remarks(column: Column) -> bool:
    return bool(_REMARKS.fullmatch(column.name))


def _is_named_as_an_id(column: Column) -> bool:
    """Such an id may repeat. But `has_id` is a flag, and `id_type` and `subject` may be kinds."""
    words, name = words_of(column.name), column.name.casefold()
    if not words or (len(words) == 1 and words[0] in _ID_WORDS):
        return bool(words)
    if words[-1] in _ID_WORDS or _JOINED_ID.fullmatch(name):
        return _has_more_values_than(column, 2)
    if words[0] in _ID_WORDS:
        return _has_more_values_than(column, FEW)
    is_abbreviated = words[-1].endswith("id") and not _WORD_ENDING_IN_ID.fullmatch(words[-1])
    subject = _SUBJECT_NAME.fullmatch(name)
    if not (is_abbreviated or subject):
        return False
    if column.is_numeric:
        return column.is_whole and not column.field.unit and _has_more_values_than(column, 2)
    is_coded = all(re.search(r"\d", str(code)) for code in column.examples(FEW))
    names_them = is_coded or bool(subject and subject["tag"])
    return _has_more_values_than(column, 2 if names_them else 2 * FEW)


def _has_more_values_than(column: Column, count: int) -> bool:
    return column.distinct > count or column.distinct == len(column.present)


def _numbers_the_rows(column: Column, table: Table) -> bool:
    """The less its name says so, the more a column must look like a numbering."""
    numbers, count = column.present, len(column.present)
    repeats_at_once = 2 * len(set(numbers[:100])) < len(numbers[:100])
    span = column.span[1] - column.span[0] + 1
    has_room = span >= NEARLY_ALL * count  # these two spare counting the values
    if repeats_at_once or not has_room or column.distinct < NEARLY_ALL * count:
        return False
    position = table.cells.columns.get_loc(column.name)
    assert isinstance(position, int)
    is_first, is_nameless = position == 0, column.name == unnamed(position)
    if _is_named_like_a_numbering(column.name) or (is_first and is_nameless and table.has_header):
        return count >= 3
    if table.cells.shape[1] == 2 or _VARIABLE.fullmatch(column.name):
        return False

    is_unique = column.distinct == count
    is_rising = bool(np.all(np.diff(numbers) > 0))
    if is_unique and span == count and numbers.min() in (0, 1):
        is_measure = any(word.removesuffix("s") in MEASURES for word in words_of(column.name))
        is_counter = is_first and (is_nameless or (is_rising and not is_measure))
        return count >= (FEW if is_counter else ROWS_TO_SHOW_A_COUNT)
    if count < ROWS_TO_SHOW_A_PATTERN:
        return False
    if is_first and is_unique and span <= 2 * count:  # a count from which rows have been taken
        return is_nameless or count >= 2 * ROWS_TO_SHOW_A_COUNT
    if is_first and is_nameless:
        return is_rising or (
            _is_unround(column) and np.median(numbers) >= 10 ** (SERIAL_DIGITS - 1)
        )
    return (is_first or is_nameless) and _are_serial_numbers(
        column, SERIAL_DIGITS + (not is_nameless)
    )


def _is_named_like_a_numbering(name: str) -> bool:
    return bool(
        _NUMBERING_NAME.fullmatch(name.casefold()) or _NUMBERING_WORDS & {*words_of(name)[-1:]}
    )


def _is_unround(column: Column) -> bool:
    """Nine in ten serial numbers do not end in 0."""
    return bool(np.mean(column.present % 10 > 0) > 0.7)


def _are_serial_numbers(column: Column, digits: int) -> bool:
    """Amounts are often round, and differ in length. Account numbers do neither."""
    numbers = column.present
    shortest, longest = (len(f"{number:.0f}") for number in (numbers.min(), numbers.max()))
    return column.distinct == len(numbers) and shortest == longest >= digits and _is_unround(column)


def _role_of_text(column: Column) -> str:
    count, distinct = len(column.present), column.distinct
    texts = list(map(str, column.examples(200)))
    word_count = np.mean([len(text.split()) for text in texts])
    if is_for_remarks(column) and (distinct == 1 or 2 * count < len(column.values)):
        return FREE_TEXT
    is_unique, has_many = distinct == count, distinct > 2 * FEW
    if not is_unique and all(map(str.isdecimal, texts)):  # codes, however many
        return FEATURE
    is_varied = (is_unique and count >= FEW / 2) or (has_many and 2 * distinct > count)
    if is_varied or (is_unique and words_of(column.name)[-1:] == ["name"]):
        return ID if is_unique and word_count == 1 else FREE_TEXT
    if has_many and column.name.casefold() == "name":  # of subjects, each with several rows
        return ID
    return FREE_TEXT if has_many and word_count >= SENTENCE_WORDS else FEATURE


def is_twin(column: Column, label: Column) -> bool:
    """Whether the column is the label under other names, or in other units."""
    shares_a_word = bool(set(words_of(column.name)) & set(words_of(label.name)))
    is_named_so = shares_a_word and not label.name.startswith("column")
    if label.is_numeric:
        is_a_copy = np.array_equal(column.values, label.values, equal_nan=True)
        as_a_logarithm = rf"(l|ln|log\d*){re.escape(label.name)}"  # as in `lwage`
        is_named_so |= bool(re.fullmatch(as_a_logarithm, column.name, re.IGNORECASE))
        return is_a_copy or (is_named_so and column.is_numeric and _rises_with(column, label))
    classes = label.distinct
    if column.is_numeric and len(set(column.present[:100])) > classes:
        return False
    both = ~np.isnan(column.values + label.values)
    values, codes = column.values[both], label.codes()[both]
    partners = np.full(classes, np.nan)
    partners[codes] = values
    is_one_to_one = len(np.unique(partners[~np.isnan(partners)])) == classes >= 2
    least_rows = ROWS_TO_SHOW_A_TWIN if classes == 2 else ROWS_TO_SHOW_A_PATTERN
    has_the_rows = len(values) >= max(2 * classes, 0 if is_named_so else least_rows)
    return is_one_to_one and has_the_rows and np.array_equal(partners[codes], values)


def _rises_with(column: Column, label: Column) -> bool:
    """As `log_price` does with `price`, rounded or not."""
    both = ~np.isnan(column.values + label.values)
    values, targets = column.values[both], label.values[both]
    steps = np.diff(values[np.lexsort((values, targets))])
    return bool((steps >= 0).all() and np.count_nonzero(steps) >= FEW)
