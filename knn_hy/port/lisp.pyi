from contextvars import ContextVar
from typing import Any

package: ContextVar[dict[str, Any]]
__all__: list[str]
