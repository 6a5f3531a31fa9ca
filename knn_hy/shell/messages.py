"""Say in a line what went wrong and where, with a hint where a habit is the cause."""

import difflib
import re

import hy
from hy.errors import HyLanguageError

import knn_hy
from knn_hy.errors import InputError, MissingExtraError, described
from knn_hy.lisp.conditions import Exit, LispError, Undefined, as_condition
from knn_hy.lisp.words import FUNCTIONS, is_built_in, standard
from knn_hy.shell.backtrace import Backtrace, is_typed_input
from knn_hy.shell.workspace import Workspace
from knn_hy.terminal import harmless, printable

_LAB_SUM = "sum is Python's; the sheet's is lab.sum, as in (lab.sum (neighbors x 3 loans))"
_BLAMELESS = ("", "ERROR", "LOAD", "EVAL")  # they only pass an error on
_WRONG_COUNT = re.compile(
    r"([^.]*)#\d*\(\) (?:takes (?P<takes>.*?) positional arguments? but (?P<given>\d+)"
    r"|missing (?P<missing>\d+) required positional)"
)


def message(error: BaseException, workspace: Workspace) -> str:
    """What to tell the user about `error`, which `workspace` has just raised."""
    trace = Backtrace(error, workspace.lisp)
    word = str(vars(error).get("macro", "")).upper() or trace.word
    is_lisps = isinstance(error, LispError) and error.kind != "simple-error"
    text = _cause(error, workspace, bool(word))
    is_to_blame = word not in _BLAMELESS and not isinstance(error, RecursionError)
    if is_to_blame and word not in text.split():
        text = f"{word}: {text}" if is_lisps or trace.function else text
    function = f"in {printable(trace.function)}: " if trace.function else ""
    return _place(error, trace) + function + text


def _place(error: BaseException, trace: Backtrace) -> str:
    """The innermost line of a file that has to do with `error`."""
    file, line = vars(error).get("place", ("<input>", 0))
    if isinstance(error, HyLanguageError):
        line = error.lineno or line
    in_files = [call for call in trace.calls if not is_typed_input(call.file)]
    if in_files and trace.word not in ("LOAD", "EVAL"):
        file, line = in_files[-1].file, in_files[-1].line
    return "" if is_typed_input(file) else f"{printable(file)}, line {line}: "


def _cause(error: BaseException, workspace: Workspace, in_word: bool) -> str:
    if isinstance(error, HyLanguageError):
        return _about_hy_syntax(error)
    if isinstance(error, Undefined):
        return printable(error) + _about_lisp_name(error, workspace)
    if isinstance(error, NameError) and error.name:
        return _about_hy_name(error.name, workspace)
    if isinstance(error, RecursionError):
        return "the recursion went too deep"
    if isinstance(error, Exit):
        return "RETURN-FROM names a block that has already ended"
    if isinstance(error, LispError):
        return harmless(str(error)).rstrip()
    if isinstance(error, InputError | MissingExtraError | OSError):
        return described(error)
    if isinstance(error, TypeError) and "for +: 'int' and 'Pair'" in str(error):
        return _LAB_SUM
    if isinstance(error, TypeError) and (wrong := _WRONG_COUNT.search(str(error))):
        return _about_count(wrong)
    if isinstance(error, OverflowError | ZeroDivisionError) and in_word:
        return str(as_condition(error))
    first_line = str(error).strip().partition("\n")[0]
    text = printable(f"{type(error).__name__}: {first_line}".removesuffix(": "))
    return f"{text} (this form is Hy)" if vars(error).get("ran_as_hy") else text


def _about_count(wrong: re.Match[str]) -> str:
    name = printable(wrong[1].upper())
    if missing := wrong["missing"]:
        return f"{name} needs {missing} more argument{'s' * (missing != '1')}"
    noun = "argument" if wrong["takes"] == "1" else "arguments"
    return f"{name} takes {wrong['takes']} {noun}, not {wrong['given']}"


def _about_hy_syntax(error: HyLanguageError) -> str:
    if isinstance(error, hy.PrematureEndOfInput):
        return "the input ends in the middle of a form"
    text = " ".join(str(error.msg).split())
    text = re.sub(r"expanding macro \S+ \S*(Input|Type)Error: ", "", text)
    return printable(f"this form is Hy, and Hy says: {text.replace('_hy_', '')}")


def _about_lisp_name(error: Undefined, workspace: Workspace) -> str:
    name, is_variable = str(error.name), error.kind == "unbound-variable"
    entry = workspace.lisp.globals.get(error.name)
    if is_variable and (name in FUNCTIONS or (entry and entry.python_function)):
        return f"; the function is #'{printable(name)}"
    if not is_variable and entry and entry.is_bound():
        return f"; to call the variable's value, write (funcall {printable(name)} ...)"
    if name == "sum" and not is_variable:
        return f"; {_LAB_SUM}"
    is_hys = workspace.manual.find(name) is not None
    if (is_hys and not is_variable) or name.startswith(".") or (is_variable and "." in name):
        return "; that is Hy's, and this form is Lisp"
    return _guess(name, workspace)


def _about_hy_name(key: str, workspace: Workspace) -> str:
    if key in knn_hy.ML_NAMES:
        try:
            getattr(knn_hy, key)
        except MissingExtraError as error:
            return str(error)
    name = hy.unmangle(key)
    entry = workspace.lisp.globals.get(name)
    if is_built_in(name) or name in standard().macros or (entry and entry.macro):
        return f"{name} is Lisp's, and this form is Hy"
    return f"{printable(name)} is not defined{_guess(name, workspace)}"


def _guess(name: str, workspace: Workspace) -> str:
    words = [word for word in workspace.manual.words() if word != name]
    alike = [word for word in words if word.lower() == name.lower()]
    guesses = alike[:1] or difflib.get_close_matches(name, words, 1, 0.75)
    return "".join(f"; did you mean {printable(guess)}?" for guess in guesses)
