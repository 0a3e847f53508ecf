import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

pytest_plugins = ["tests.networks", "tests.plugins", "tests.studies"]

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own feature cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TEXVIEW_CACHE", str(folder))
    # Invariance would otherwise run the real network, on a machine that has its weights.
    monkeypatch.setenv("TEXVIEW_WEIGHTS", str(folder))
    monkeypatch.delenv("TEXVIEW_CACHE_MB", raising=False)
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo data set. Tests that change it take a copy."""
    from texview.data.demo import write_demo

    folder = tmp_path_factory.mktemp("data") / "demo"
    write_demo(folder)
    return folder
