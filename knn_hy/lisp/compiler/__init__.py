"""Compile a Lisp form to a Python function.

`core` walks the form. `control`, `variables` and `functions` have a rule for each special form,
and `calls` has the rest. `python` spells the result as Python's syntax tree.
"""

from knn_hy.lisp.compiler import control, functions, variables
from knn_hy.lisp.compiler.core import Compiler, Scope, Source

__all__ = ["Compiler", "Scope", "Source", "control", "functions", "variables"]
