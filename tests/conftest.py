from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout. It is not ours to ship, so it may be absent."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference material in ../shared")
    return folder


@pytest.fixture
def ask(capsys):
    """Type forms into a new session, and get what it prints, errors included."""
    from knn_hy.shell.session import Session

    session = Session(module=None)

    def ask(text):
        session.run(text)
        printed = capsys.readouterr()
        return (printed.out + printed.err).strip()

    ask.session = session
    return ask
