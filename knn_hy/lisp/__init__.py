"""A small Common Lisp. It knows nothing of k-NN.

`reader` turns text into `values`, `evaluator` has the `compiler` turn those into Python, and
`printer` turns the results back into text. `library` and `macros` hold the built-in words.
"""

from knn_hy.lisp import printer  # noqa: F401 (gives the values their repr)
