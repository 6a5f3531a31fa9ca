"""The interactive loop."""

import os
import sys
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor
from prompt_toolkit.output import create_output

from knn_hy.shell.assist import NameCompleter, toolbar
from knn_hy.shell.colours import STYLE, LispLexer
from knn_hy.shell.keys import lisp_keys
from knn_hy.shell.session import Session

BANNER = """\
knn-hy: k-nearest neighbours in Lisp. Loaded: data (wine), train, iris, loans.
  (classify (aref data 0) train 3)    classify the first wine
  (study 'classify)                   read it beside the article
  (help)                              everything else; Ctrl-D leaves"""
PROMPT = "knn> "


def interact(session: Session, vi: bool = False) -> None:
    """Read, evaluate and print until the user leaves."""
    manual = session.image.manual
    prompt: PromptSession[str] = PromptSession(
        [("class:prompt", PROMPT)],
        multiline=True,
        prompt_continuation=" " * len(PROMPT),
        vi_mode=vi,
        key_bindings=lisp_keys(),
        lexer=LispLexer(),
        style=STYLE,
        input_processors=[HighlightMatchingBracketProcessor("()[]{}", max_cursor_distance=5000)],
        completer=NameCompleter(manual),
        complete_while_typing=False,
        reserve_space_for_menu=5,
        bottom_toolbar=lambda: toolbar(prompt.default_buffer.document, manual),
        history=_history(),
        auto_suggest=AutoSuggestFromHistory(),
        enable_suspend=True,
        output=create_output(always_prefer_tty=True),
    )
    sys.path.append("")
    print(BANNER)
    while True:
        try:
            text = prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        try:
            session.run(text)
        except KeyboardInterrupt:
            print("\ninterrupted", file=sys.stderr)


def _history() -> History:
    """History in a file that only its owner can read or, failing that, in memory."""
    try:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        path = state / "knn-hy" / "history"
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(path)
