"""What has been typed at a prompt so far: whether it is whole, and where its last form starts."""

from knn_hy.prolog.tokens import query_end
from knn_hy.shell.pointers import pointer
from knn_hy.shell.syntax import code_tokens, is_complete

PROMPT = "knn> "


def last_start(text: str) -> int:
    """Where the last top-level form or query in `text` starts."""
    start = position = 0
    while True:
        depth, is_prefixed = 0, False
        for token in code_tokens(text, position):
            if not depth and not is_prefixed:
                start = token.start
                if text.startswith("?-", start):
                    break
            depth = max(depth + (token.kind == "open") - (token.kind == "close"), 0)
            is_prefixed = token.kind == "prefix"
        else:
            return start
        position = query_end(text, start) or len(text)


def is_finished(text: str) -> bool:
    """Whether `text` is ready to run, or to get a pointer to what to type."""
    start = last_start(text)
    if text.startswith("?-", start):
        return query_end(text, start) is not None
    return is_complete(text[start:]) or pointer(text) is not None
