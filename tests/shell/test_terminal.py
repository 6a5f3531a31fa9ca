"""The shell in a real pseudo-terminal, read off an emulated screen."""

import os
import time

import pexpect
import pyte
import pytest
from oracles import KNN_HY

UP, CTRL_C, CTRL_D, CTRL_R, ESCAPE = "\x1b[A", "\x03", "\x04", "\x12", "\x1b"


class Terminal:
    def __init__(self, folder, *arguments, **variables):
        self.screen = pyte.Screen(80, 40)
        self.stream = pyte.Stream(self.screen)
        env = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")}
        env |= {"TERM": "xterm", "XDG_STATE_HOME": str(folder), **variables}
        self.child = pexpect.spawn(
            KNN_HY[0], [*KNN_HY[1:], *arguments], env=env, cwd=folder, dimensions=(40, 80),
            encoding="utf-8",
        )  # fmt: skip
        self.screen.write_process_input = self.child.send
        self.ready()

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue

    def ready(self):
        self.until(lambda: self.screen.display[self.screen.cursor.y].rstrip() == "knn>")

    def type(self, keys, expected):
        self.child.send(keys)
        self.until(lambda: expected in self.text)

    def enter(self, keys, expected):
        self.type(keys + "\r", expected)
        self.ready()

    def cells(self, text):
        row = next(i for i, line in enumerate(self.screen.display) if text in line)
        start = self.screen.display[row].index(text)
        return [self.screen.buffer[row][start + offset] for offset in range(len(text))]


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments, **variables):
        started.append(Terminal(tmp_path, *arguments, **variables))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


def test_a_newcomer_follows_the_banner_and_leaves(start):
    terminal = start()
    assert "(classify (aref data 0) train 3)" in terminal.text
    terminal.enter("(classify (aref data 0) train 3)", "train 3)\n1\n")
    terminal.enter("data", "... 164 more)")
    terminal.enter('(hy (* "a" 2000))', "420 more")
    terminal.child.send(CTRL_D)
    terminal.child.expect(pexpect.EOF)
    assert terminal.child.wait() == 0


def test_editing_indents_colours_and_shows_arguments(start):
    terminal = start()
    terminal.type("(defn f [x]\r(classify x\rtrain ", "(classify x train k)")
    terminal.until(lambda: terminal.cells("train k)")[6].underscore)
    assert "knn> (defn f [x]\n       (classify x\n                 train" in terminal.text
    assert terminal.cells("defn")[0].fg == "magenta"
    terminal.type("3))", "train 3))")
    terminal.until(lambda: terminal.cells("(defn")[0].reverse)
    terminal.enter("\r(f (aref data 177))", "177))\n3\n")


def test_completion_of_names_attributes_and_paths(start, tmp_path):
    (tmp_path / "my-rows.csv").write_text("1,a\n")
    terminal = start()
    terminal.type("(read-da\t", "(read-data")
    terminal.type(' "my-\t', '"my-rows.csv')
    terminal.enter('")', "#(#(1 a))")
    terminal.type("lab.hold-\t", "lab.hold-out")


def test_paste_interrupt_and_error_keep_the_session(start):
    terminal = start()
    terminal.enter("\x1b[200~(setv a 6)\r(* a\r   7)\r(+ *1 1)\x1b[201~", "\n42\n43\n")
    terminal.type('(do (print (* 3 "z") :flush True) (while True))\r', "zzz")
    terminal.type(CTRL_C, "interrupted")
    terminal.ready()
    terminal.enter("(car a)", "error: CAR: 6 is not a list")
    terminal.enter("(* a 111)", "666")


def test_history_keeps_whole_forms_between_sessions(start, tmp_path):
    first = start()
    first.enter("(+ 100\r23)", "123")
    first.enter("(* 5 5)", "25")
    second = start()
    second.type(UP, "(* 5 5)")
    second.type(CTRL_C, "(* 5 5)")
    second.ready()
    second.type(CTRL_R + "100", "(+ 100\n")
    assert (tmp_path / "knn-hy" / "history").stat().st_mode & 0o077 == 0


def test_vi_keys_no_colour_and_a_home_that_cannot_be_written(start, tmp_path):
    (tmp_path / "file").touch()
    terminal = start("--vi", NO_COLOR="1", XDG_STATE_HOME=str(tmp_path / "file" / "state"))
    terminal.type("x(if t 1234 0)", "1234")
    assert terminal.cells("1234")[0].fg == "default"
    terminal.enter(ESCAPE + "0x", "\n1234\n")


def test_the_toolbar_shows_the_language_and_lisp_can_be_interrupted(start):
    terminal = start()
    terminal.type("(print (", " Lisp  (print value [stream])")
    terminal.type("len ", " Hy  (len obj)")
    terminal.enter("data))", "\n178\n")
    terminal.type("?- member(X,\r[a,b,c])", " Prolog ")
    terminal.type(".\r", "X = a")
    terminal.type(";", "X = b")
    terminal.enter("", "X = b .")
    terminal.enter("(defvar *a* 8)", "*A*")
    terminal.type('(let ((*a* 7)) (format t "~a~%" (* 111 *a*)) (let ((*a* 1)) (loop)))\r', "777")
    terminal.type(CTRL_C, "interrupted")
    terminal.ready()
    terminal.enter("(* 111 *a*)", "888")


def test_the_editor_and_the_pager_are_the_users(start):
    terminal = start(VISUAL="sed -i s/111/222/", PAGER="sed s/^/paged:/")
    terminal.type("(* 111 3)\x18\x05", "666")
    terminal.ready()
    terminal.enter("(show data)", "paged:  #(14.13")


def test_a_dumb_terminal_gets_no_escapes_and_survives_errors(tmp_path):
    env = os.environ | {"TERM": "dumb"}
    child = pexpect.spawn(
        KNN_HY[0], KNN_HY[1:], env=env, cwd=tmp_path, encoding="utf-8", echo=False
    )
    child.send("(car 1)\n(+ 40\n2)\n(study 'distance)\n?- between(1,2,X).\n;\n" + CTRL_D)
    printed = child.read()
    assert "\x1b" not in printed
    assert "knn> error: CAR: 1 is not a list\r\nknn> 42\r\n" in printed
    assert "X = 2." in printed
    assert child.wait() == 0
