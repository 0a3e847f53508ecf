"""How right the proposals are after 100 answers, and what a new set of them costs beside describing the images."""

import numpy as np

import texview
from tests.benchmarks.inputs import best_of, labelled_folder, seconds
from tests.benchmarks.targets import within
from texview.data.folders.reading import open_dataset
from texview.features.feature_set import describe_samples
from texview.sorting.collection import collect
from texview.sorting.proposals import propose


def answered(collection, count, batch):
    """The labels of the images that texview asks about, `batch` at a time."""
    labels = {}
    while len(labels) < count:
        for image in propose(collection, labels).ask[: min(batch, count - len(labels))]:
            labels[collection.images[image].name] = collection.images[image].label
    return labels


def share_right(collection, labels):
    proposals = propose(collection, labels)
    return np.mean([proposals.proposed_label(image) == collection.images[image].label for image in proposals.open])


def sorting(place):
    request = texview.Options(cache=False, augment="off").request
    if place.data:
        collection = collect(open_dataset(place.data).samples, request)
        for batch in (1, 10, 25, 50):
            share = share_right(collection, answered(collection, 100, batch))
            yield f"Right after 100 answers, {batch} at a time", f"{share:.1%}", "", ""
        draws = (np.random.default_rng(seed).permutation(len(collection.images))[:100] for seed in range(10))
        chosen = ([collection.images[image] for image in draw] for draw in draws)
        share = np.mean([share_right(collection, {each.name: each.label for each in images}) for images in chosen])
        yield "Right after 100 random answers, mean of ten draws", f"{share:.1%}", "", ""

    images = open_dataset(labelled_folder(place.scratch / "sorting", 5000, side=128)).samples
    describing = seconds(lambda: describe_samples(images, request))
    collection = collect(images, request)
    for count in (100, 2500):
        labels = {image.name: image.label for image in collection.images[:count]}
        proposing = best_of(lambda: propose(collection, labels))  # noqa: B023
        yield within(f"New proposals from {count:,} labels; describing the 5,000 images", proposing, describing)
