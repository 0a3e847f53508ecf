"""Beside an earlier commit: the descriptors' processor time on one core and their values, and a first evaluation."""

import io
import os
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.inputs import SIZES, labelled_folder, photograph, seconds, show
from tests.benchmarks.targets import within

ROOT = Path(__file__).parents[2]
RELEASE = "55c3129"
_ROUNDS = 7
_PIXELS_IN_A_ROUND = 200_000
# Each line that it reads names a descriptor, an image and a count. It answers with the time for one, and a digest.
_WORKER = """
import hashlib, sys, time
import numpy as np
import texview

KINDS = {
    "Fusion": texview.Fusion(n_jobs=1),
    "Fusion in colour": texview.Fusion(color=True, n_jobs=1),
    "CATex": texview.CATex(n_jobs=1),
    "Diffusion": texview.Diffusion(n_jobs=1),
}
for line in sys.stdin:
    name, path, count = line.rstrip("\\n").split("\\t")
    images, began = [np.load(path)] * int(count), time.process_time()
    features = KINDS[name].transform(images)
    print((time.process_time() - began) / len(images), hashlib.sha256(features).hexdigest(), flush=True)
"""


def trees(place):
    """This checkout, and the earlier commit's."""
    commit, folder = place.against, place.scratch / "earlier"
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return ROOT, folder


def ask(worker, *fields):
    print(*fields, sep="\t", file=worker.stdin, flush=True)
    duration, digest = worker.stdout.readline().split()
    return float(duration), digest


def against(place):
    commit, path = place.against, place.scratch / "image.npy"
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", _WORKER],
                    cwd=tree,
                    env={**os.environ, "PYTHONPATH": str(tree)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for tree in trees(place)
        ]
        for name in ("Fusion", "Fusion in colour", "CATex", "Diffusion"):
            for size in ("64²", "128²", "512²", "503×509", "1280×960"):
                height, width = SIZES.get(size, (128, 128))
                np.save(path, photograph((height, width), colour=name.endswith("colour")))
                count = max(1, _PIXELS_IN_A_ROUND // (height * width))
                # In turns, so that a busy spell on the machine slows both.
                rounds = [[ask(worker, name, path, count) for worker in workers] for _ in range(_ROUNDS)]
                (ours, our_values), (theirs, their_values) = map(min, zip(*rounds, strict=True))
                values = "equal values" if our_values == their_values else "other values"
                yield f"{name}, {size}; {commit}", show(ours), show(theirs), f"{theirs / ours:.3g}× as fast, {values}"


def first(place):
    """The whole command, with an empty cache. A small folder goes first, so that the kernels are compiled."""
    folder, both = place.data or labelled_folder(place.scratch / "first", 1200, side=128), trees(place)

    def evaluation(tree, folder, *flags):
        with TemporaryDirectory() as cache:
            line = [sys.executable, "-m", "texview", "evaluate", os.path.abspath(folder), *flags]
            variables = {**os.environ, "PYTHONPATH": str(tree), "TEXVIEW_CACHE": cache}
            return seconds(lambda: subprocess.run(line, cwd=tree, env=variables, capture_output=True, check=True))

    for tree in both:
        evaluation(tree, labelled_folder(place.scratch / "folder100", 100))
    for cores, flags in (("every core", ()), ("one core", ("--jobs", "1"))):
        times = [[evaluation(tree, folder, *flags) for tree in both] for _ in range(2)]
        yield within(f"First default evaluation, {cores}; {place.against}", *np.min(times, axis=0))
