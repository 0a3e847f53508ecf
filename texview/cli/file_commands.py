"""The commands that need no labels and no model."""

from argparse import Namespace
from dataclasses import replace

from texview.cli.printing import Console
from texview.cli.settings import descriptor_from, options_from
from texview.descriptors.rings import checked_ring
from texview.features.cache import FeatureCache

# Each command imports its own machinery, so that none waits for another's.


def run_demo(arguments: Namespace, console: Console) -> None:
    from texview.data.demo import write_demo

    console.say(f"Wrote {write_demo(arguments.folder)} demo images to {arguments.folder}")


def run_describe(arguments: Namespace, console: Console) -> None:
    from texview.features.extraction import Extractor
    from texview.features.preparation import Preparation
    from texview.features.table import write_features

    options = options_from(arguments, console)
    # With no training set to decide in, colour is used only if asked for.
    descriptor = replace(options.descriptor, color=options.color == "on")
    extractor = Extractor(
        descriptor, Preparation(options.scale or 1, options.tile), FeatureCache() if options.cache else None
    )
    described, skipped = write_features(arguments.output, arguments.paths, extractor, options.jobs)
    console.skipped(skipped)
    for image in described:
        for note in image.facts.notes:
            console.note(f"{image.path}: {note}")
    count = f"{len(described):,} image{'s' * (len(described) > 1)}"
    console.say(f"Wrote {arguments.output}: {described[0].rows.shape[1]:,} values of {descriptor.title} for {count}")


def run_render(arguments: Namespace, console: Console) -> None:
    from texview.gui.render import render

    descriptor, _ = descriptor_from(arguments, default="catex")
    render(arguments.image, arguments.output, descriptor, checked_ring(arguments.points, arguments.radius))
    console.say(f"Wrote {arguments.output}")


def run_cache(arguments: Namespace, console: Console) -> None:
    cache = FeatureCache()
    if arguments.clear:
        cache.clear()
    console.say(f"{cache.folder}: {cache.usage()}")
