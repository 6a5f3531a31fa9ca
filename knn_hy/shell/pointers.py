"""Say what to type instead, for lines of the two sources that are neither Lisp nor Hy."""

import re

from knn_hy.prolog.tokens import query_end

_STARTS_AS_PROLOG = re.compile(r"[a-z]\w*\(|\\\+|[A-Z]\w* *=|[A-Z]\w* is |\[")
# Valid Lisp or Hy can end in a full stop too: in a comment, a string or a number such as `2.`.
_MAY_BE_LISP = re.compile(r"[)\]]\s*;|[)\]]\s+[-+]?\d+\.$|\.\.$")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_R_TEST = re.compile(r"(?:> *)?chisq\.test\(")
_R_MATRIX = re.compile(r"matrix\(c\((?P<counts>[\d, ]+)\), *nrow *= *(?P<rows>[1-9]\d?)\b")
_LONGEST_LINE = 2000


def pointer(text: str) -> str | None:
    """What to type, if `text` starts with a query that lacks its `?-`, or with R's test."""
    line = text.lstrip()[:_LONGEST_LINE].partition("\n")[0].rstrip()
    if _R_TEST.match(line):
        return f"that is R. Here, type {_chisq_test(line)}"
    if _STARTS_AS_PROLOG.match(line) and query_end(line) == len(line) and _is_not_lisp(line):
        return f"a Prolog query starts with ?-, so type: ?- {line}"
    return None


def _chisq_test(line: str) -> str:
    """Our call for R's, whose matrix is given by columns."""
    if not (match := _R_MATRIX.search(line)) or "byrow" in line:
        return "(chisq-test table), with a table from make-table"
    counts, size = re.findall(r"\d+", match["counts"]), int(match["rows"])
    rows = (f"[{' '.join(counts[row::size])}]" for row in range(size))
    return f"(chisq-test [{' '.join(rows)}])"


def _is_not_lisp(line: str) -> bool:
    code = _STRING.sub("_", line)
    is_balanced = sum(map(code.count, "([{")) == sum(map(code.count, ")]}"))
    return is_balanced and '"' not in code and not _MAY_BE_LISP.search(code)
