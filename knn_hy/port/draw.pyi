from collections.abc import Callable, Sequence
from typing import Any

from knn_hy.lisp.values import Vector

def sample(data: Sequence[Any], size: int, random: Callable[[int], int] = ...) -> Vector: ...
