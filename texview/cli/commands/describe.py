"""Write the features of images."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output, spare
from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add_output(parser, "one row for each image", ".csv", ".npz")
    flags.add_describing(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.features.cache import FeatureCache
    from texview.features.color import color_forms
    from texview.features.extraction import Extractor, images_among
    from texview.features.survey import survey
    from texview.features.table import write_features

    request = flags.options_from(arguments, console).request
    files, unlisted = images_among(arguments.paths)
    spare(arguments, files)
    descriptor = color_forms(request.descriptor, request.color)[0]
    preparation = survey(files, request.scale or 1, request.tile, **request.reading).preparation
    extractor = Extractor(descriptor, preparation, FeatureCache() if request.cache else None)
    described, skipped = write_features(arguments.output, files, extractor, request.jobs)
    console.skipped([*unlisted, *skipped])
    for image in described:
        for note in image.facts.notes:
            console.note(f"{image.path}: {note}")
    if not preparation.is_plain:
        console.note(preparation)
    count = f"{len(described):,} image{'s' * (len(described) > 1)}"
    width = described[0].rows.shape[1]
    console.say(f"Wrote {arguments.output}: {width:,} values of {descriptor.full_title} for {count}")
