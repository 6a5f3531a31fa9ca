"""The interactive loop."""

import sys
from typing import Any

from knn_hy.shell import plain_prompt
from knn_hy.shell.session import Session
from knn_hy.terminal import is_smart_terminal

BANNER = """\
knn-hy: k-nearest neighbours in Lisp. Loaded: data (wine), train, iris, loans.
  (classify (aref data 0) train 3)    classify the first wine
  (study 'classify)                   read it beside the article
  ?- test(4,C,X), knn(X,3,P).         ask the lab's Prolog
  (help)                              everything else; Ctrl-D leaves"""


def interact(session: Session, vi: bool = False) -> None:
    """Read, evaluate and print until the user leaves."""
    prompt: Any = plain_prompt
    if is_smart_terminal(sys.stdin):
        from knn_hy.shell.editor import Editor

        prompt = Editor(session.workspace, vi)
    session.wants_more = prompt.wants_more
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
            session.run(text)
        except KeyboardInterrupt:
            print("\ninterrupted", file=sys.stderr)
