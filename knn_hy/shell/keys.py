"""Keys that know about forms."""

from prompt_toolkit.application import get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import Condition, emacs_mode, has_focus, vi_navigation_mode
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from knn_hy.shell.syntax import indentation, unclosed
from knn_hy.shell.typed import is_finished


def lisp_keys() -> KeyBindings:
    """Enter runs whole forms and otherwise indents a new line. Tab indents a blank one."""
    keys = KeyBindings()
    editing = has_focus(DEFAULT_BUFFER)

    @keys.add("enter", filter=editing)
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.apply_completion(buffer.complete_state.current_completion)
        elif is_finished(buffer.text) and (vi_navigation_mode() or not _is_editing_above(buffer)):
            buffer.validate_and_handle()
        else:
            _new_line(buffer)

    @keys.add("escape", "enter", filter=editing & emacs_mode)
    def add_line(event: KeyPressEvent) -> None:
        _new_line(event.current_buffer)

    @keys.add("tab", filter=editing & _in_margin)
    def indent(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.delete_before_cursor(len(buffer.document.current_line_before_cursor))
        buffer.insert_text(" " * indentation(buffer.document.text_before_cursor))

    return keys


@Condition
def _in_margin() -> bool:
    return not get_app().current_buffer.document.current_line_before_cursor.strip()


def _is_editing_above(buffer: Buffer) -> bool:
    """Whether the cursor is on an earlier line, where Enter should make room and not run."""
    return "\n" in buffer.document.text_after_cursor.rstrip()


def _new_line(buffer: Buffer) -> None:
    before = buffer.document.text_before_cursor
    # Spaces added inside a string would become part of it.
    buffer.insert_text("\n" + " " * (0 if unclosed(before) else indentation(before)))
