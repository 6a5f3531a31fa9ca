"""The prompt for a terminal that takes no escapes, such as Emacs's."""

import sys

from knn_hy.shell.typed import PROMPT, is_finished


def read_input() -> str:
    """Lines, until their forms are whole. Raises EOFError at the end of the input."""
    print(PROMPT, end="", flush=True)
    text = ""
    while not text or not is_finished(text):
        if not (line := sys.stdin.readline()):
            print()
            raise EOFError
        text += line
    return text


def wants_more() -> bool:
    sys.stdout.flush()
    return sys.stdin.readline().strip() in (";", "n", "r")
