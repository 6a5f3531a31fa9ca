"""Exact neighbour search: arrays in, arrays out."""

from knn_hy.ml.engine.metric import Floats, Found, Integers, Metric, Norm, RowFunction
from knn_hy.ml.engine.search import Search, compile_engine
from knn_hy.ml.engine.threads import count_workers, run_all

__all__ = [
    "Floats",
    "Found",
    "Integers",
    "Metric",
    "Norm",
    "RowFunction",
    "Search",
    "compile_engine",
    "count_workers",
    "run_all",
]
