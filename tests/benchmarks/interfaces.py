"""Each feature through the Python API, the command line and the window. Rows are (what, API, command, window)."""

import shutil
from functools import partial

import numpy as np
from PIL import Image

import texview
from tests.benchmarks import journeys
from tests.benchmarks.inputs import SIZES, best_of, command, labelled_folder, photograph, seconds, show
from tests.benchmarks.segmentation import NAMES, mosaic
from tests.textures import save
from texview.core.workers import thread_count
from texview.data.folders.reading import open_dataset
from texview.evaluation.inspection import Inspection
from texview.features.cache import FeatureCache
from texview.features.survey import survey
from texview.segmentation import mapping
from texview.segmentation.learning import Learner
from texview.sorting.collection import collect
from texview.sorting.proposals import propose


def images(place):
    for size, shape in SIZES.items():
        path = save(place.scratch / "image.png", photograph(shape))
        api = best_of(partial(texview.CATex().transform, [path]), least=1)
        described = command(
            "describe", path, "--descriptor", "catex", "--no-cache", "--output", place.scratch / "f.npz"
        )
        yield f"Describe {size} with CATex", show(api), show(described[0]), ""
        api = best_of(partial(_all_frames, path), least=1)
        rendered = command("render", path, "--output", place.scratch / "montage.png")
        yield f"Show the steps of {size}", show(api), show(rendered[0]), show(journeys.open_path(path))


def _all_frames(path):
    for _ in texview.CATex().frames(path):
        pass


def _three_ways(what, api, words, in_window):
    times = []
    for timed in (partial(seconds, api), lambda: command(*words)[0], in_window):
        FeatureCache().clear()
        times.append(timed())
    return what, *map(show, times)


def _evaluated(folder):
    return texview.evaluate(texview.load_study(folder))


def _trained(folder):
    return texview.train(_evaluated(folder))


def _predicted(model, folder):
    return texview.predict(texview.load_model(model), [folder])


def _stressed(folder):
    return Inspection(texview.evaluate(texview.load_study(folder), with_plain=False)).stress()


def _sorted(folder):
    return propose(collect(open_dataset(folder).samples, texview.Options().request), {})


def datasets(place):
    model, table = place.scratch / "model.texmodel", place.scratch / "names.csv"
    _trained(labelled_folder(place.scratch / "folder100", 100))  # Python's own column leaves out loading the libraries.
    for count in (300, 3000):
        folder, bare = labelled_folder(place.scratch / f"folder{count}", count), place.scratch / f"bare{count}"
        bare.mkdir(exist_ok=True)
        for path in folder.glob("*/*"):
            shutil.copy(path, bare)
        for name, (api, words, in_window, *inputs) in {
            "Evaluate": (_evaluated, ["evaluate", folder], journeys.evaluate, folder),
            "Evaluate and train": (_trained, ["train", folder, "-o", model], journeys.train, folder),
            "Evaluate and stress-test": (_stressed, ["stress", folder], journeys.stress, folder),
            "Predict": (_predicted, ["predict", model, folder, "-o", table], journeys.predict, model, folder),
        }.items():
            yield _three_ways(f"{name} {count:,} images", partial(api, *inputs), words, partial(in_window, *inputs))
        words = ["sort", bare, "-o", table]
        yield _three_ways(f"Sort {count:,} images", partial(_sorted, folder), words, partial(journeys.open_path, bare))


def _segmented(image, marks):
    preparation, threads = survey([image], 1).preparation, thread_count(None)
    loaded, given = preparation.load(image), np.array(Image.open(marks))
    features = mapping.features_of(str(image), loaded, preparation, threads)
    segmenter = mapping.learn(Learner([features]), [given], NAMES[: given.max()], preparation)
    return mapping.MappedImage(str(image), loaded, mapping.segment(segmenter, loaded, features, threads)).areas


def _mapped(model, image):
    return mapping.map_file(mapping.load_map_model(model), image, threads=thread_count(None)).areas


def maps(place):
    model, out = place.scratch / "maps.texmodel", place.scratch / "out.png"
    texview.save_model(_trained(labelled_folder(place.scratch / "folder100", 100)), model)
    for side in (1024, 3240):
        pixels, given, _ = mosaic(0, (side, side))
        image, marks = save(place.scratch / "mosaic.png", pixels), save(place.scratch / "marks.png", given)
        yield _three_ways(
            f"Segment {side}² from marks",
            partial(_segmented, image, marks),
            ["segment", image, "--marks", marks, "-o", out],
            partial(journeys.segment, image, marks),
        )
        yield _three_ways(
            f"Map {side}² with a folder's model",
            partial(_mapped, model, image),
            ["map", model, image, "-o", out],
            partial(journeys.map_with, model, image),
        )


SECTIONS = (images, datasets, maps)
