import pytest


@pytest.fixture
def make(tmp_path):
    """Make a folder of empty files, which is enough because opening a data set decodes nothing."""

    def make(*names):
        for name in names:
            path = tmp_path / "data" / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            path.touch()
        return tmp_path / "data"

    return make
