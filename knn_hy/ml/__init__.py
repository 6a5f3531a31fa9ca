"""Your own data: files, the classifier, evaluation and pictures. Needs the `[ml]` extra."""

from importlib.util import find_spec

from knn_hy.errors import MissingExtraError

if not all(map(find_spec, ["matplotlib", "numba", "pandas", "python_calamine", "sklearn"])):
    raise MissingExtraError(
        'this needs the [ml] extra: run pip install ".[ml]" in the knn-hy source folder'
    )
