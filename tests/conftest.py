from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout. It is not ours to ship, so it may be absent."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference material in ../shared")
    return folder
