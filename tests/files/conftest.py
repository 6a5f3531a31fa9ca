import pytest

from knn_hy.ml.files import load_dataset


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def load(save):
    return lambda content, name="data.csv", **options: load_dataset(save(content, name), **options)
