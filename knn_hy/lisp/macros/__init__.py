"""The built-in macros. Importing this package fills `words.MACROS`.

Most are in `macros.lisp`. Those in Python are the ones that it needs, and the two large ones.
"""

from knn_hy.lisp.macros import backquote, loop, places, prelude, structures

__all__ = ["backquote", "loop", "places", "prelude", "structures"]
