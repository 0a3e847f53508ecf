"""What finding copies costs: beside a first evaluation, and as the folder grows."""

import numpy as np

import texview
from tests.benchmarks.inputs import best_of, labelled_folder, seconds
from tests.benchmarks.targets import within
from tests.textures import texture
from texview.features.cache import FeatureCache
from texview.features.near_copies.search import find_copies
from texview.features.near_copies.sketch import sketch


def planted(count):
    """Sketches of one kind of texture. Every tenth image is followed by a turned crop of it."""
    sketches = []
    for seed in range(count):
        crop = seed % 10 == 1
        pixels = np.float32(texture(1.0, seed - crop, (64, 64)))
        sketches.append(sketch(np.rot90(pixels[3:55, 8:60]) if crop else pixels))
    return sketches


def copies(place):
    folder = place.data or labelled_folder(place.scratch / "copies", 1200, side=128)
    options = texview.Options(cache=False)
    study = texview.load_study(folder, options)
    images = [texview.read_image(sample.path) for sample in study.dataset.samples]
    sketches, digests = (
        [facts.sketch for facts in study.features.facts],
        [facts.digest for facts in study.features.facts],
    )
    whole = seconds(lambda: texview.evaluate(texview.load_study(folder, options)))
    finding = best_of(lambda: find_copies([sketch(image) for image in images], digests))
    yield within("Finding copies; the rest of a first evaluation", finding, whole - finding)
    cache = FeatureCache()
    yield within(
        "Finding copies again; the first time", best_of(lambda: find_copies(sketches, digests, cache)), finding
    )

    sketches, times = planted(50_000), []
    for count in (5_000, 50_000):
        pairs = []
        times.append(seconds(lambda: pairs.extend(find_copies(sketches[:count], [*map(str, range(count))]))))  # noqa: B023
        right = sum(pair.first % 10 == 0 and pair.second == pair.first + 1 for pair in pairs)
        yield (
            f"Turned crops found among {count:,} images",
            f"{10 * right / count:.1%}",
            "",
            f"{len(pairs) - right} false",
        )
    yield within("Finding copies among 50,000 images; 5,000", times[1], times[0])
