"""The manual's plug-ins, and a registry that each test leaves as it found it."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "plugins.md").read_text(encoding="utf-8")
SOURCES = {name: source for source, name in re.findall(r"```python\n(# (\w+)\.py\n.*?)```", PAGE, re.DOTALL)}
COMMANDS = re.findall(r"^texview (.*)$", PAGE, re.MULTILINE)


@pytest.fixture(autouse=True)
def own_registry():
    from texview.descriptors import registry

    registry.built_in_names()
    before = dict(registry.DEFINED)
    yield
    registry.DEFINED.clear()
    registry.DEFINED.update(before)


@pytest.fixture
def manual_plugins(tmp_path):
    """The files, by name, in `tmp_path`. They are not yet loaded."""
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    return {name: tmp_path / f"{name}.py" for name in SOURCES}
