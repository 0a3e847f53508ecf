import importlib
import sys

import numpy as np
import pytest

import texview
from tests.textures import texture
from texview.descriptors.kernels import compiling, distances

KERNEL = """
from texview.descriptors.kernels.compiling import kernel
from toy.helpers import scaled

@kernel("f8")
def entry(x):
    return scaled(x)
"""
HELPERS = """
from texview.descriptors.kernels.compiling import helper
from toy.constants import FACTOR

@helper
def scaled(x):
    return FACTOR * x
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package of one kernel, and a function that loads it as a new process would."""
    folder = tmp_path / "toy"
    folder.mkdir()
    for name, text in {"__init__": "", "entry": KERNEL, "helpers": HELPERS, "constants": "FACTOR = 2"}.items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(compiling, "_signatures", {})
    monkeypatch.setattr("numba.config.CACHE_DIR", "")

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]

    def run():
        forget()
        entry = importlib.import_module("toy.entry").entry
        return entry(1.0), "cached" if entry.stats.cache_hits else "compiled"

    assert run() == (2, "compiled")
    yield folder, run
    forget()


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_cache_mends_itself(toy, suffix, kept):
    folder, run = toy
    (path,) = folder.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert [run(), run()] == [(2, "compiled"), (2, "cached")]


def test_an_edit_to_a_helper_or_a_constant_in_another_file_renews_the_kernel(toy):
    folder, run = toy
    (folder / "helpers.py").write_text(HELPERS.replace("* x", "* x + 1"))
    assert [run(), run()] == [(3, "compiled"), (3, "cached")]
    (folder / "constants.py").write_text("FACTOR = 10")
    assert run() == (11, "compiled")


def test_a_cache_that_cannot_be_written_stops_nothing(toy):
    folder, run = toy
    (path,) = folder.rglob("*.nbi")
    path.unlink()
    path.mkdir()
    assert run() == (2, "compiled")


def test_set_up_compiles_a_kernel_before_its_first_call(toy, monkeypatch):
    del sys.modules["toy.entry"]
    entry = importlib.import_module("toy.entry").entry
    monkeypatch.setattr(compiling, "declared_kernels", lambda: {entry: compiling._signatures[entry]})
    assert not entry.signatures
    compiling.compile_kernels()
    assert len(entry.signatures) == 1


def test_describing_needs_only_the_types_that_set_up_compiles():
    colour = np.dstack([texture("fine", seed) for seed in range(3)])
    read_only = np.float32(colour / colour.max())
    read_only.flags.writeable = False
    images = [colour, colour[..., 0].T, read_only, read_only[..., 1], np.ma.masked_greater(read_only, 0.8)]
    for descriptor in (texview.Fusion(True), texview.CATex(), texview.Diffusion(), texview.Diffusion(steps=1, kappa=1)):
        rows = descriptor.transform(images)
    distances.chi_squares(rows[:2], rows[:, ::-1])
    kernels = compiling.declared_kernels()
    used = {kernel.__name__: kernel for kernel in kernels if kernel.signatures}
    assert {"sweep", "execute", "_iterate", "_summed_squares"} <= used.keys()
    assert {name: kernel.signatures for name, kernel in used.items() if kernel.signatures != [kernels[kernel]]} == {}
