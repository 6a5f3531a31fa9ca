"""The interactive loop."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any

from knn_hy.shell import plain_prompt
from knn_hy.terminal import is_smart_terminal

if TYPE_CHECKING:
    from knn_hy.shell.session import Session

BANNER = """\
knn-hy: k-nearest neighbours in Lisp. Loaded: data (wine), train, iris, loans.
  (classify (aref data 0) train 3)    classify the first wine
  (study 'classify)                   read it beside the article
  ?- test(4,C,X), knn(X,3,P).         ask the lab's Prolog
  (help)                              everything else; Ctrl-D leaves"""


def interact(make_session: Callable[[], "Session"], vi: bool = False) -> None:
    """Read, evaluate and print until the user leaves. The session is made while they type."""
    loading = cache(lambda: ThreadPoolExecutor(1).submit(make_session))
    prompt: Any = plain_prompt
    if is_smart_terminal(sys.stdin):
        from knn_hy.shell.editor import Editor

        prompt = Editor(lambda: loading().result().workspace, vi, once_shown=loading)
    sys.path.append("")
    print(BANNER)
    while True:
        try:
            text = prompt.read_input()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        try:
            session = loading().result()
            session.wants_more = prompt.wants_more
            session.run(text)
        except KeyboardInterrupt:
            print("\ninterrupted", file=sys.stderr)
