"""An image's own copy of the port, which uses whatever is redefined at the prompt."""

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
from knn_hy.port import article, draw, lab, tables
from knn_hy.prolog.values import Pair, Terms
from knn_hy.textfiles import bundled

Function = Callable[..., Any]
Names = dict[str, Any]

ARTICLE_SAMPLE_SIZE = 45
_ARTICLE_GUARDS: dict[str, Function] = {
    "read_data": datafile.read_data,
    "distance": article_guard.distance,
    "read_label": article_guard.read_label,
    "process": article_guard.process,
    "classify": article_guard.classify,
    "make_table": article_guard.make_table,
}
_LAB_GUARDS: dict[str, Function] = {
    "dist": lab_guard.dist,
    "neighbors": lab_guard.nearest,
    "sum": lab_guard.votes,
    "sumw": lab_guard.votes,
    "knn": lab_guard.nearest,
    "knnw": lab_guard.nearest,
    "without": lab_guard.without,
    "hold_out": lab_guard.hold_out,
    "repetitions": lab_guard.repetitions,
    "remove_repetitions": lab_guard.repetitions,
}
_LEARNERS = ("naive_bayes", "id3", "lgg", "search", "compare_learners")


def load_article(names: Names) -> None:
    """Put the article's functions and data in `names`, as they stand after its first draw."""
    names |= _live_copy(article, _ARTICLE_GUARDS, names.get)
    names["distance"].takes_labelled_rows = True
    state = names["_random_state"] = draw.RandomState()
    draw_rows = functools.wraps(draw.sample)(functools.partial(draw.sample, random=state.random))
    names |= {
        "random": state.random,
        "sample": _guarded(draw_rows, article_guard.sample),
        "show_table": _guarded(tables.show_table, article_guard.show_table),
        "chisq_test": _guarded(tables.chisq_test, article_guard.chisq_test),
        "iris": names["read_data"](bundled("iris.csv")),
    }
    data = names["read_data"](bundled("wine.csv"))
    train = names["sample"](data, ARTICLE_SAMPLE_SIZE)
    names["_preloaded"] = {"data": data, "N": len(data), "train": train}
    names |= names["_preloaded"]


def load_lab(names: Names) -> None:
    """Put the lab's procedures and data in `names`. Its `sum` is only `lab.sum`."""
    module = names["lab"] = ModuleType("lab", lab.__doc__)

    def current(name: str) -> Any:
        return module.sum if name == "sum" else names.get(name)

    procedures = _live_copy(lab, _LAB_GUARDS, current)
    procedures["read_examples"] = lab_guard.read_examples
    procedures |= {name: getattr(lab_wrappers, name) for name in _LEARNERS}
    vars(module).update(procedures)
    names |= {name: value for name, value in procedures.items() if name != "sum"}
    names |= {"Pair": Pair, "Terms": Terms}
    names["loans"] = lab_guard.read_examples(bundled("loandata.pl"))


def _live_copy(
    module: ModuleType, guards: dict[str, Function], current: Callable[[str], Any]
) -> dict[str, Function]:
    """Guarded copies of `module`'s functions, which call one another's `current` definitions.

    The copies keep their own globals, so that a variable named `length` or `sort` at the
    prompt cannot break them.
    """
    copy: Names = {"__name__": module.__name__}
    code = cast(SourceFileLoader, module.__loader__).get_code(module.__name__)
    exec(cast(Any, code), copy)
    originals = {name: copy[name] for name in guards}

    def relink() -> None:
        for name, original in originals.items():
            function = current(name)
            redefined = function is not entries[name] and callable(function)
            copy[name] = function if redefined else original

    entries = {name: _guarded(originals[name], guard, relink) for name, guard in guards.items()}
    return entries


def _guarded(port: Function, guard: Function, before: Callable[[], None] | None = None) -> Function:
    signature = inspect.signature(functools.partial(guard, port))

    @functools.wraps(port)
    def entry(*arguments: Any, **options: Any) -> Any:
        if before:
            before()
        try:
            return guard(port, *arguments, **options)
        except TypeError:
            _check_call(port.__name__, signature, arguments, options)
            raise

    entry.__signature__ = signature  # type: ignore[attr-defined]
    return entry


def _check_call(name: str, signature: inspect.Signature, arguments: Any, options: Any) -> None:
    """Report a wrong call in terms of the function that the user sees, not of its guard."""
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        usage = " ".join([name.replace("_", "-"), *signature.parameters])
        raise InputError(f"({usage}): {error}") from None
