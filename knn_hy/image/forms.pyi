from collections.abc import Callable
from typing import Any

def macros() -> dict[str, Callable[..., Any]]: ...
