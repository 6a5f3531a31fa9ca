"""Lisp's errors, which a program can handle, and our refusals, which it cannot."""

from typing import Any

from knn_hy.errors import InputError

# Each type of condition that a handler may name, with the type just above it.
CONDITION_TYPES = {
    "condition": None,
    "serious-condition": "condition",
    "warning": "condition",
    "error": "serious-condition",
    "simple-error": "error",
    "type-error": "error",
    "program-error": "error",
    "control-error": "error",
    "parse-error": "error",
    "reader-error": "parse-error",
    "file-error": "error",
    "stream-error": "error",
    "end-of-file": "stream-error",
    "cell-error": "error",
    "unbound-variable": "cell-error",
    "undefined-function": "cell-error",
    "arithmetic-error": "error",
    "division-by-zero": "arithmetic-error",
    "floating-point-overflow": "arithmetic-error",
}


class LispError(InputError):
    """An error that SBCL signals too. `report` is SBCL's wording, where we know it."""

    def __init__(self, message: str, kind: str = "error", report: str | None = None) -> None:
        super().__init__(message)
        self.kind, self.report = kind, report


class Undefined(LispError):
    """A name with no value, or with no function."""

    def __init__(self, name: str, kind: str) -> None:
        what = "variable" if kind == "unbound-variable" else "function"
        report = f"The variable {name.upper()} is unbound." if what == "variable" else None
        super().__init__(f"the {what} {name.upper()} is not defined", kind, report)
        self.name = name


class Unsupported(InputError):
    """SBCL would go on where we cannot, so a handler that caught this would change the answer."""


class Exit(BaseException):
    """Stands for one run of a `block`, and carries the value of a `return-from` out to it."""

    value: Any


def absent(what: str) -> Unsupported:
    return Unsupported(f"Common Lisp's {what} is not here")


def as_condition(error: Exception) -> LispError:
    """What a Lisp handler sees of `error`, which Python or Hy code may have raised."""
    if isinstance(error, LispError):
        return error
    if isinstance(error, Unsupported | RecursionError | MemoryError | BrokenPipeError):
        raise error
    if isinstance(error, ZeroDivisionError):
        return LispError("division by zero", "division-by-zero")
    if isinstance(error, OverflowError):
        return LispError("the number is too large for a float", "floating-point-overflow")
    if isinstance(error, OSError):
        return LispError(str(error), "file-error")
    if isinstance(error, TypeError):
        is_wrong_count = "positional argument" in str(error)
        return LispError(str(error), "program-error" if is_wrong_count else "type-error")
    return LispError(str(error), "simple-error", str(error))


def is_of_type(condition: LispError, name: str) -> bool:
    kind: str | None = condition.kind
    while kind not in (None, name):
        kind = CONDITION_TYPES[kind]
    return kind is not None
