"""The `knn-hy` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from knn_hy.errors import InputError, MissingExtraError, described
from knn_hy.outfiles import notice_short_writes
from knn_hy.textfiles import decode, read_text

if TYPE_CHECKING:
    from knn_hy.shell.session import Session

_ML_COMMANDS = {
    "evaluate": "score k-NN on your own file",
    "fit": "train on a file once, and save the model",
    "predict": "classify the rows of one file by those of another",
    "explain": "show the neighbours behind one prediction",
    "tune": "choose k and the other settings for a file",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit status."""
    # Python leaves a standard stream that was closed as None.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:
        print("knn-hy: standard output is closed", file=sys.stderr)
        return 1
    notice_short_writes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (InputError, MissingExtraError, OSError) as error:
        print(f"knn-hy: {described(error)}", file=sys.stderr)
        return 1
    finally:
        _drop_unwritable_output()
    return status


def _drop_unwritable_output() -> None:
    """Python flushes again as it exits, and would complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(argv: list[str]) -> int:
    if argv and argv[0] in _ML_COMMANDS:
        from knn_hy.ml.commands import cli

        return cli.main(argv)
    options = _parser().parse_args(argv)
    if options.version:
        from importlib.metadata import version

        print(f"knn-hy {version('knn-hy')}")
        return 0
    if options.command in ("article", "lab"):
        from knn_hy.study.replay import replay

        return 0 if replay(options.command) else 1
    if options.command == "study":
        from knn_hy.study import study

        study(options.name, article=options.article, html=options.html)
        return 0
    return _shell(options)


def _shell(options: argparse.Namespace) -> int:
    if options.command is None and options.forms is None and sys.stdin.isatty():
        return _prompt(options)
    session = _session(options)
    if not _load_files(session, options.load):
        return 1
    if options.command == "run":
        sys.argv = [options.file, *options.arguments]
        return session.run_batch(read_text(options.file), options.file, echo=False)
    if options.forms is not None:
        return session.run_batch(options.forms)
    return session.run_batch(decode(sys.stdin.buffer, "standard input"), "<stdin>")


def _prompt(options: argparse.Namespace) -> int:
    from knn_hy.shell.repl import interact

    session = cache(partial(_session, options))
    if options.load or options.article:  # any error comes now, and the user can then mend the file
        _load_files(session(), options.load)
    interact(session, vi=options.vi)
    return 0


def _session(options: argparse.Namespace) -> "Session":
    from knn_hy.shell.language import HY, LISP
    from knn_hy.shell.session import Session

    return Session(options.article, options.traceback, HY if options.hy else LISP)


def _load_files(session: "Session", files: list[str]) -> bool:
    return all(session.run_batch(read_text(file), file, echo=False) == 0 for file in files)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="knn-hy",
        description="k-nearest neighbours at a Lisp prompt. With no command, start the shell, "
        "or evaluate the forms on standard input.",
    )
    article_help = "your saved copy of the article, as HTML or text, or its address"
    parser.add_argument("-c", dest="forms", help="evaluate these forms and print their values")
    parser.add_argument("--article", metavar="FILE_OR_URL", help=article_help)
    parser.add_argument(
        "--load", metavar="FILE", action="append", default=[], help="run this file of forms first"
    )
    parser.add_argument("--hy", action="store_true", help="take a form that could be either as Hy")
    parser.add_argument("--vi", action="store_true", help="edit with vi keys")
    parser.add_argument("--traceback", action="store_true", help="show errors in full")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    run = commands.add_parser("run", help="run a file of forms")
    run.add_argument("file")
    run.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on in sys.argv")

    study = commands.add_parser("study", help="read the article's Lisp beside our Hy")
    study.add_argument("name", nargs="?", help="one definition, such as classify")
    study.add_argument(
        "--article", metavar="FILE_OR_URL", default=argparse.SUPPRESS, help=article_help
    )
    study.add_argument("--html", metavar="FILE", help="write the study as one web page")

    commands.add_parser("article", help="replay the article and check its results")
    commands.add_parser("lab", help="replay the lab sheet and check its results")
    for name, summary in _ML_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
