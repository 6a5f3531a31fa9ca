"""Find the Lisp in the user's own copy of the article. It is scanned as text, and never run."""

import html
import re
from typing import NamedTuple

from knn_hy.errors import InputError
from knn_hy.shell.syntax import first_form
from knn_hy.study.download import download
from knn_hy.terminal import printable
from knn_hy.textfiles import FilePath, locate, read_text

ADDRESS = (
    "https://kaygun.github.io/clean/"
    "2013-07-01-k-nearest_neighbor_classification_algorithm_implemented_in_lisp.html"
)
HOW_TO_LOAD = (
    "The article is not ours to ship, so its Lisp is described here in our words. "
    "To see the Lisp itself, add --article with a saved copy or with its address:"
)

_NAMES = ("read-data", "train", "distance", "read-label", "process", "classify", "make-table")
_LONGEST_FORM, _MOST_LINES = 4000, 60


class Copy(NamedTuple):
    """Where a copy came from, and the text of each definition in it, by name."""

    origin: str
    definitions: dict[str, str]


def load_copy(place: FilePath) -> Copy:
    """The copy in a saved page or text file, or at an http(s) address."""
    if re.match("https?://", str(place), re.IGNORECASE):
        copy = Copy(str(place), definitions_in(download(str(place))))
    else:
        copy = Copy(str(locate(place)), definitions_in(read_text(place)))
    if not copy.definitions:
        raise InputError(f"{place} has none of the article's definitions, such as (defun classify")
    return copy


def definitions_in(text: str) -> dict[str, str]:
    """The article's definitions that stand whole in `text`, which may be HTML."""
    if re.search(r"<(pre|code|html|body)\b", text, re.IGNORECASE):
        text = re.sub(r"<(pre|br|/div|/p)\b[^<>]*>\n?", "\n", text, flags=re.IGNORECASE)
        # A longer number than this is no character, and `unescape` would try to convert it.
        text = html.unescape(re.sub(r"<[/!a-zA-Z][^<>]*>|&#\d{9,}", "", text))
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    definitions = {}
    for name in _NAMES:
        start = re.search(rf"^([ \t]*+)\(def(un|var) +{name}[\s(]", text, re.MULTILINE | re.I)
        if start and (form := first_form(text[start.start() : start.start() + _LONGEST_FORM])):
            lines = (
                line.removeprefix(start[1]).expandtabs().rstrip()
                for line in form.split("\n")[:_MOST_LINES]
            )
            definitions[name] = "\n".join(printable(line) for line in lines if line)
    return definitions
