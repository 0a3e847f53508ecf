"""Speed beside a baseline. Each function yields rows of (what, texview, baseline, ratio), all from this run."""

import subprocess
import sys
import tracemalloc
from functools import partial
from statistics import median
from time import time

import numpy as np
from mahotas.features.lbp import lbp_transform
from skimage.feature import local_binary_pattern
from threadpoolctl import threadpool_limits

import texview
from tests.benchmarks import baselines, journeys, window
from tests.benchmarks.inputs import SIZES, best_of, command, in_turns, labelled_folder, photograph, seconds, show
from tests.textures import save

_LAUNCH = """
import os, sys, time
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

class Watch(QObject):
    def eventFilter(self, widget, event):
        if event.type() == QEvent.Type.Paint:
            print(time.time(), flush=True)
            os._exit(0)
        return False

run = QApplication.exec
def watched(*_):
    watch = Watch()
    QApplication.instance().installEventFilter(watch)
    run()
QApplication.exec = watched

if sys.argv[1] == "texview":
    from texview.cli.main import main
    main([])
else:
    import pyqtgraph
    app = QApplication([])
    plot = pyqtgraph.PlotWidget()
    plot.show()
    app.exec()
"""


def faster(what, ours, theirs):
    return what, show(ours), show(theirs), f"{theirs / ours:.3g}× as fast"


def within(what, ours, theirs, unit=show):
    return what, unit(ours), unit(theirs), f"{ours / theirs:.2g}" if ours < theirs else f"{ours / theirs:.2f}"


def describing(kind, image):
    return best_of(lambda: kind(n_jobs=1).transform([image]))


def descriptors(place):
    for name, kind, plain in (
        ("CATex", texview.CATex, baselines.catex),
        ("Diffusion", texview.Diffusion, baselines.diffusion),
    ):
        for size, shape in {
            "64²": (64, 64),
            "256²": (256, 256),
            **{key: SIZES[key] for key in ("512²", "503×509")},
        }.items():
            image = np.float32(photograph(shape) / 255)
            with threadpool_limits(1):
                theirs = best_of(partial(plain, image), least=1)
            yield faster(f"{name}, {size}, one core; plain recipe", describing(kind, image), theirs)
    for size in ("64²", "128²", "512²", "1280×960"):
        image = photograph(SIZES.get(size, (128, 128)), colour=True)
        ours, theirs = describing(partial(texview.Fusion, color=True), image), describing(texview.CATex, image)
        yield within(f"Fusion in colour, {size}; CATex", ours, theirs)


def codes(place):
    image = photograph(SIZES["512²"])
    for points, radius in ((8, 1), (16, 2), (24, 3)):
        peers = (
            partial(local_binary_pattern, image, points, radius, "uniform"),
            partial(lbp_transform, image, radius, points),
        )
        ours = best_of(partial(texview.lbp_codes, image, points, radius))
        yield faster(
            f"`lbp_codes` ({points}, {radius}), 512²; faster of scikit-image and mahotas",
            ours,
            min(map(best_of, peers)),
        )


def cores(place):
    paths = sorted(labelled_folder(place.scratch / "cores", 200, side=256).glob("*/*"))
    work = {
        "400 images of 64²": [photograph(SIZES["64²"])] * 400,
        "200 files of 256²": paths,
        "one 4000×3000 image": [photograph(SIZES["4000×3000"])],
    }
    for kind in (texview.CATex, texview.Diffusion, texview.Fusion):
        for what, images in work.items():
            two, one = in_turns(*(partial(kind(n_jobs=jobs).transform, images) for jobs in (2, 1)))
            yield faster(f"{kind.__name__}, {what}, two cores; one", two, one)


def large(place):
    small, big = photograph(SIZES["512²"]), photograph(SIZES["4000×3000"])
    for kind in (texview.CATex, texview.Diffusion, texview.Fusion):
        ours, theirs = in_turns(*(partial(kind(n_jobs=1).transform, [image]) for image in (big, small)))
        ours, theirs = ours / big.size, theirs / small.size
        yield within(
            f"{kind.__name__}, time a pixel at 12 MP; at 512²", ours, theirs, unit=lambda t: f"{1e9 * t:.0f} ns"
        )
    grey, colour = (photograph(SIZES["1280×960"], colour) for colour in (False, True))
    for jobs in (1, 2):
        for name, descriptor, image in (
            ("CATex, 100 steps", texview.CATex(iterations=100), grey),
            ("Diffusion, 200 steps", texview.Diffusion(steps=200), grey),
            ("Fusion", texview.Fusion(), grey),
            ("Fusion in colour", texview.Fusion(color=True), colour),
        ):
            tracemalloc.start()
            descriptor.set_params(n_jobs=jobs).transform([image])
            peak = tracemalloc.get_traced_memory()[1] / grey.size
            tracemalloc.stop()
            yield f"{name}, memory a pixel, {jobs} thread{'s' * (jobs > 1)}", f"{peak:.0f} B", "", ""


def sliders(place):
    image = photograph(SIZES["512²"])
    path, one_map = (
        save(place.scratch / "slider.png", image),
        best_of(partial(local_binary_pattern, image, 24, 3, "uniform")),
    )
    times = window.slider_to_painted_frame(path)
    alpha = times.pop("alpha")
    yield within("α to painted frame; one scikit-image map", alpha, one_map)
    for name, duration in times.items():
        yield within(f"Moving {name.replace('tau', 'τ').replace('dt', 'Δt')}; moving α", duration, alpha)
    yield within("Longest hold in a drag, probe and A/B on; one scikit-image map", window.longest_hold(path), one_map)
    yield "Memory gained over 2,000 slider moves", f"{window.memory_growth(path) / 2**20:.1f} MB", "", ""


def tuning(place):
    folder = place.data or labelled_folder(place.scratch / "tuning", 1200, side=128)
    study = texview.load_study(folder, texview.Options(texview.Descriptor("catex"), protocol="halves"))
    ours = best_of(partial(texview.evaluate, study))
    rows, splits = study.features.fullest.rows, texview.evaluate(study).plan.splits
    theirs = seconds(partial(baselines.grid_search, rows, study.labels, splits))
    yield faster("Ten nested splits with LDA; `GridSearchCV`", ours, theirs)


def folders(place):
    small, big = (labelled_folder(place.scratch / f"folder{count}", count) for count in (5000, 50_000))
    model, table = place.scratch / "model", place.scratch / "names.csv"
    command("train", labelled_folder(place.scratch / "folder100", 100), "--output", model)
    opened = [journeys.open_path(folder) for folder in (big, small)]
    yield within("Open 50,000 images in the window; 5,000", *opened)
    for verb, words in (("Evaluate", ["evaluate"]), ("Predict", ["predict", model, "--output", table])):
        (ours, peak), (theirs, _) = (command(*words, folder, "--no-cache") for folder in (big, small))
        yield within(f"{verb} 50,000 images; 5,000", ours, theirs)
        yield f"{verb} 50,000 images, peak memory", f"{peak / 1e9:.1f} GB", "", ""


def launch(place):
    def first_paint(program):
        began = time()
        return float(subprocess.run([sys.executable, "-c", _LAUNCH, program], capture_output=True).stdout) - began

    ours, theirs = map(median, zip(*[(first_paint("texview"), first_paint("bare")) for _ in range(7)], strict=True))
    yield within("Launch to a painted window; bare PySide6 and pyqtgraph", ours, theirs)
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "texview", "--help"], capture_output=True, text=True
    )
    heavy = [name for name in ("PySide6", "numba", "sklearn") if name in imports.stderr]
    what = f"`texview --help`, which loads {', '.join(heavy) or 'no Qt, numba or scikit-learn'}"
    yield what, show(min(command("--help")[0] for _ in range(3))), "", ""


SECTIONS = (descriptors, codes, cores, large, sliders, tuning, folders, launch)
