"""The prompt that edits: colours, completion, a toolbar and history."""

import os
import sys
from collections.abc import Callable

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.layout.processors import HighlightMatchingBracketProcessor
from prompt_toolkit.output import create_output

from knn_hy.folders import state_folder
from knn_hy.shell.assist import GetWorkspace, NameCompleter, toolbar
from knn_hy.shell.colours import STYLE, LispLexer
from knn_hy.shell.keys import lisp_keys
from knn_hy.shell.typed import PROMPT

_MORE_ANSWERS = (b";", b" ", b"n", b"r", b"\t")


class Editor:
    def __init__(self, workspace: GetWorkspace, vi: bool, once_shown: Callable[[], object]) -> None:
        self._prompt: PromptSession[str] = PromptSession(
            [("class:prompt", PROMPT)],
            multiline=True,
            prompt_continuation=" " * len(PROMPT),
            vi_mode=vi,
            key_bindings=lisp_keys(),
            lexer=LispLexer(),
            style=STYLE,
            input_processors=[
                HighlightMatchingBracketProcessor("()[]{}", max_cursor_distance=5000)
            ],
            completer=NameCompleter(workspace),
            complete_while_typing=False,
            reserve_space_for_menu=5,
            bottom_toolbar=lambda: toolbar(self._prompt.default_buffer.document, workspace),
            history=_history(),
            auto_suggest=AutoSuggestFromHistory(),
            enable_suspend=True,
            enable_open_in_editor=True,
            tempfile_suffix=".lisp",
            output=create_output(always_prefer_tty=True),
        )

        def after_render(_: object) -> None:
            once_shown()

        self._prompt.app.after_render += after_render

    def read_input(self) -> str:
        return self._prompt.prompt()

    def wants_more(self) -> bool:
        """Wait for one key, as Prolog does after an answer."""
        sys.stdout.flush()
        with self._prompt.input.raw_mode():
            return os.read(sys.stdin.fileno(), 1) in _MORE_ANSWERS


def _history() -> History:
    """History in a file that only its owner can read or, failing that, in memory."""
    try:
        path = state_folder() / "history"
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)
