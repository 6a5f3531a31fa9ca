import sys

import pytest

from knn_hy.shell.session import Session


@pytest.fixture
def ask(capsys, monkeypatch):
    """Type forms into a new session, and get what it prints, errors included."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    session = Session()

    def ask(text):
        session.run(text)
        printed = capsys.readouterr()
        return (printed.out + printed.err).strip()

    ask.session = session
    return ask
