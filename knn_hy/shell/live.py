"""A workspace's own copy of the port, which uses whatever is redefined at the prompt."""

import functools
import inspect
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, cast

from knn_hy import lab as lab_wrappers
from knn_hy.api.checks import article as article_guard
from knn_hy.api.checks import datafile
from knn_hy.api.checks import lab as lab_guard
from knn_hy.errors import InputError
from knn_hy.lisp.randomness import RandomState
from knn_hy.lisp.words import Function, rename
from knn_hy.port import article, draw, lab, tables
from knn_hy.textfiles import bundled

Names = dict[str, Any]
Current = Callable[[str], Function]  # the function that a name stands for just now

ARTICLE_SAMPLE_SIZE = 45
_ARTICLE_GUARDS: dict[str, Function | None] = {
    "read_data": datafile.read_data,
    "distance": article_guard.distance,
    "read_label": article_guard.read_label,
    "process": article_guard.process,
    "classify": article_guard.classify,
    "make_table": article_guard.make_table,
}
_LAB_GUARDS: dict[str, Function | None] = {
    "dist": lab_guard.dist,
    "neighbors": lab_guard.nearest,
    "sum": lab_guard.votes,
    "sumw": lab_guard.votes,
    "winner": None,
    "knn": lab_guard.nearest,
    "knnw": lab_guard.nearest,
    "without": lab_guard.without,
    "hold_out": lab_guard.hold_out,
    "repetitions": lab_guard.repetitions,
    "remove_repetitions": lab_guard.repetitions,
}
_LEARNERS = ("naive_bayes", "id3", "lgg", "search", "compare_learners")
_READING_ROWS = {"distance", "read_label", "process"}  # redefine one, and a row may be anything


def article_names(current: Current, state: RandomState) -> Names:
    """The article's functions and data, as they stand after its first draw."""
    names = _LiveCopy(article, _ARTICLE_GUARDS, current).entries
    draw_rows = functools.wraps(draw.sample)(functools.partial(draw.sample, random=state.random))
    rows = functools.partial(datafile.read_data, article.read_data)
    data = rows(bundled("wine.csv"))
    data.spare = []  # the article's has a fill pointer
    return names | {
        "sample": _guarded(draw_rows, article_guard.sample),
        "show_table": _guarded(tables.show_table, article_guard.show_table),
        "chisq_test": _guarded(tables.chisq_test, article_guard.chisq_test),
        "iris": rows(bundled("iris.csv")),
        "data": data,
        "N": len(data),
        "train": draw_rows(data, ARTICLE_SAMPLE_SIZE),
    }


def lab_names(current: Current) -> Names:
    """The lab's procedures and data. Its `sum` is only `lab.sum`."""
    procedures = _LiveCopy(lab, _LAB_GUARDS, current).entries | {
        "read_examples": lab_guard.read_examples,
        **{name: getattr(lab_wrappers, name) for name in _LEARNERS},
    }
    module = ModuleType("lab", lab.__doc__)
    vars(module).update(procedures)
    return {name: value for name, value in procedures.items() if name != "sum"} | {
        "lab": module,
        "Pair": vars(lab)["Pair"],
        "Terms": vars(lab)["Terms"],
        "loans": lab_guard.read_examples(bundled("loandata.pl")),
    }


class _LiveCopy:
    """Guarded copies of a module's functions, which call one another's `current` definitions.

    The copies keep their own globals, so that a variable named `length` or `sort` at the
    prompt cannot break them.
    """

    def __init__(self, module: ModuleType, guards: dict[str, Function | None], current: Current):
        self._current, self._globals = current, {"__name__": module.__name__}
        code: Any = cast(SourceFileLoader, module.__loader__).get_code(module.__name__)
        exec(code, self._globals)
        self._originals: Names = {name: self._globals[name] for name in guards}
        self.entries: Names = {
            name: _guarded(self._originals[name], guard, self._relink)
            if guard
            else self._originals[name]
            for name, guard in guards.items()
        }

    def _relink(self) -> bool:
        """Pick up what is redefined, and say whether a row may now be anything."""
        any_rows = False
        for name, original in self._originals.items():
            function: Any = self._current(name)
            is_redefined = function is not self.entries[name]
            self._globals[name] = function if is_redefined else original
            any_rows |= is_redefined and name in _READING_ROWS
        return any_rows


def _guarded(port: Function, guard: Function, relink: Callable[[], bool] | None = None) -> Function:
    signature = inspect.signature(functools.partial(guard, port))
    takes_any_rows = "any_rows" in signature.parameters
    shown = [each for each in signature.parameters.values() if each.name != "any_rows"]

    def entry(*arguments: Any, **options: Any) -> Any:
        leniency = {"any_rows": True} if relink and relink() and takes_any_rows else {}
        try:
            return guard(port, *arguments, **options, **leniency)
        except TypeError:
            _check_call(port.__name__, signature.replace(parameters=shown), arguments, options)
            raise

    functools.update_wrapper(rename(entry, port.__name__.replace("_", "-")), port)
    entry.__signature__ = signature.replace(parameters=shown)  # type: ignore[attr-defined]
    return entry


def _check_call(name: str, signature: inspect.Signature, arguments: Any, options: Any) -> None:
    """Report a wrong call in terms of the function that the user sees, not of its guard."""
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        usage = " ".join([name.replace("_", "-"), *signature.parameters])
        raise InputError(f"({usage}): {error}") from None
