"""Maps from marks, beside scikit-image's trainable segmentation: python -m tests.benchmarks.segmentation [CASES]

Prints accuracy, speed and memory. CASES is a folder of NAME/image.png, marks.png and truth.png. Cases whose names
differ only in a final number are averaged. Without it, the cases are drawn here.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage.feature import multiscale_basic_features
from skimage.future import fit_segmenter, predict_segmenter
from sklearn.ensemble import RandomForestClassifier

from tests.benchmarks.inputs import show
from tests.scenes import mean_iou, particles
from texview.core.workers import thread_count
from texview.data.samples import SAMPLES
from texview.reports.map_pictures import MapStyle, overlay
from texview.segmentation.features import DenseFeatures
from texview.segmentation.learning import Learner
from texview.session.segment.strokes import Stroke

NAMES = [str(number) for number in range(1, 256)]
ROUNDS = 3


def mosaic(seed, shape=(512, 512)):
    """Five photographed textures in wavy upright bands, with one stroke down the middle of each."""
    random = np.random.default_rng(seed)
    brick, grass, gravel = (np.uint8(255 * SAMPLES[name]()) for name in ("brick", "grass", "gravel"))
    textures = [brick, grass, gravel, gaussian_filter(grass, 1.5), gravel[::2, ::2]]
    height, width = shape
    sway = width / 25 * np.sin(np.arange(height) * 9 / height + random.uniform(0, 6))
    truth = np.vstack([((np.arange(width) + shift) * 5 // width).clip(0, 4).astype(np.uint8) + 1 for shift in sway])
    image, marks = np.zeros((2, *shape), np.uint8)
    for number, index in enumerate(random.permutation(5), 1):
        np.copyto(
            image,
            np.pad(textures[index], [(0, side) for side in shape], "symmetric")[:height, :width],
            where=truth == number,
        )
        top, middle = int(random.integers(height // 2)), round((number - 0.5) * width / 5)
        Stroke(number, 5, ((top, middle), (top + height // 3, middle))).draw(marks)
    return image, marks, truth


def peer_features(image):
    return multiscale_basic_features(image, sigma_min=1, sigma_max=16, channel_axis=2 if image.ndim == 3 else None)


def peer_map(features, marks):
    forest = RandomForestClassifier(n_estimators=50, max_depth=10, random_state=0)
    return predict_segmenter(features, fit_segmenter(marks, features, forest))


def our_features(image):
    return Learner([DenseFeatures(np.divide(image, 255, dtype=np.float32), thread_count(None))])


def our_map(learner, marks):
    class_map = learner.learn([marks], NAMES).map(learner.images[0], thread_count(None))
    overlay(class_map, MapStyle.TINT)
    return class_map.mask


def cases(folder):
    if folder is None:
        for seed in range(4):
            yield from [("mosaics", *mosaic(seed)), ("particles", *particles(seed, 384))]
        return
    for case in sorted(path.parent for path in folder.glob("*/truth.png")):
        yield (
            case.name.rstrip("0123456789"),
            *(np.array(Image.open(case / f"{name}.png")) for name in ("image", "marks", "truth")),
        )


def accuracy(folder):
    scores = defaultdict(list)
    for group, image, marks, truth in cases(folder):
        masks = our_map(our_features(image), marks), peer_map(peer_features(image), marks)
        scores[group].append([mean_iou(mask, truth) for mask in masks])
    for group, pairs in scores.items():
        ours, peer = np.mean(pairs, axis=0)
        yield f"Mean IoU, {group}, {len(pairs)} cases; scikit-image's", *(f"{x:.2f}" for x in (ours, peer, ours / peer))


def segmenting(place, clock=perf_counter):
    image, marks, _ = mosaic(0, (1024, 1024))
    for what, given in (("five classes", marks), ("two classes", marks * (marks < 3))):
        times = defaultdict(list)
        for _ in range(1 + ROUNDS):
            for who, measure, draw in (("ours", our_features, our_map), ("peer", peer_features, peer_map)):
                start = clock()
                features = measure(image)
                measured = clock()
                draw(features, given)
                times["First map", who].append(clock() - start)
                times["After a stroke", who].append(clock() - measured)
        for step, theirs in (("First map", "whole run"), ("After a stroke", "fit and predict")):
            ours, peer = (median(times[step, who][1:]) for who in ("ours", "peer"))
            yield f"{step}, 1024×1024, {what}; scikit-image's {theirs}", show(ours), show(peer), f"{ours / peer:.2f}"


def memory():
    """The whole command on 50 megapixels of colour, with every output."""
    with tempfile.TemporaryDirectory() as scratch:
        image, marks, truth = mosaic(0, (6144, 8192))
        Image.merge("RGB", [Image.fromarray(image // step) for step in (1, 1, 2)]).save(
            Path(scratch, "in.png"), compress_level=1
        )
        Image.fromarray(marks).save(Path(scratch, "marks.png"))
        del image, marks
        line = "-m texview segment in.png --marks marks.png -o mask.png --areas a.csv --regions r.csv --figure f.png"
        start = perf_counter()
        _, status, usage = os.wait4(
            subprocess.Popen([sys.executable, *line.split()], cwd=scratch, stdout=subprocess.DEVNULL).pid, 0
        )
        assert status == 0
        took, score = perf_counter() - start, mean_iou(np.asarray(Image.open(Path(scratch, "mask.png"))), truth)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    yield "50 megapixels of colour, every output", f"{show(took)}, {peak:.2f} GB, mean IoU {score:.3f}", "", ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--only", choices=["accuracy", "speed", "memory"])
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy with other work")
    arguments = parser.parse_args()
    clock = process_time if arguments.cpu_time else perf_counter
    print("| What; against what | texview | Baseline | Ratio |\n|---|---|---|---|")
    for name, section in {
        "accuracy": lambda: accuracy(arguments.cases),
        "speed": lambda: segmenting(None, clock),
        "memory": memory,
    }.items():
        if arguments.only in (None, name):
            for row in section():
                print("|", " | ".join(row), "|", flush=True)
