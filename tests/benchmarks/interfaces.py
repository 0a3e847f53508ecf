"""Each feature through the Python API, the command line and the window. Rows are (what, API, command, window)."""

from functools import partial

import texview
from tests.benchmarks import journeys
from tests.benchmarks.inputs import SIZES, best_of, command, labelled_folder, photograph, seconds, show
from tests.textures import save
from texview.features.cache import FeatureCache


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


def datasets(place):
    model, table = place.scratch / "model.texmodel", place.scratch / "names.csv"
    for count in (100, 5000):
        folder = labelled_folder(place.scratch / f"folder{count}", count)

        def evaluated(folder=folder):
            return texview.evaluate(texview.load_study(folder))

        def predicted(folder=folder):
            return texview.predict(texview.load_model(model), [folder])

        features = {
            "Evaluate": (evaluated, ["evaluate", folder], partial(journeys.evaluate, folder)),
            "Evaluate and train": (
                lambda: texview.train(evaluated()),
                ["train", folder, "-o", model],
                partial(journeys.train, folder),
            ),
            "Predict": (predicted, ["predict", model, folder, "-o", table], partial(journeys.predict, model, folder)),
        }
        for name, (api, words, in_window) in features.items():
            times = []
            for timed in (partial(seconds, api), lambda words=words: command(*words)[0], in_window):
                FeatureCache().clear()
                times.append(timed())
            yield f"{name} {count:,} images", *map(show, times)


SECTIONS = (images, datasets)
