"""Compile a Lisp form to a Python function.

`core` walks the form, `special_forms` has a rule for each of the few forms that are not
calls or macros, `calls` has the rest, and `python` spells the result as Python's syntax tree.
"""

from knn_hy.lisp.compiler import calls, special_forms
from knn_hy.lisp.compiler.core import Compiler, Scope, Source

__all__ = ["Compiler", "Scope", "Source", "calls", "special_forms"]
