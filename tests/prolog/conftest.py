import pytest

from knn_hy import lab
from knn_hy.errors import InputError
from knn_hy.shell.queries import Queries


@pytest.fixture
def ask(capsys):
    """Put queries to one database, and get what the last prints, or its error."""
    queries = Queries(lambda name: getattr(lab, name))

    def ask(text, wants_more=None):
        capsys.readouterr()
        try:
            queries.run(f"?- {text}", wants_more)
        except InputError as error:
            print(f"error: {error}")
        printed = capsys.readouterr()
        return (printed.err + printed.out).strip("\n")

    return ask
