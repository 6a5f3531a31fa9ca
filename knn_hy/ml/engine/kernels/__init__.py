"""The compiled search. Every module but `layout` imports numba."""
