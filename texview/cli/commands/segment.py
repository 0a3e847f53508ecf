"""Map and measure an image from a few painted marks."""

from argparse import ArgumentParser, Namespace

from texview.cli.map_outputs import add_measuring, given_size, write_and_show
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.segmentation import SEGMENTER_SUFFIX


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument(
        "--marks",
        metavar="MARKS.png",
        required=True,
        help="8-bit, of the image's size: 0 is unmarked, classes count from 1",
    )
    parser.add_argument("--channel", metavar="NAME|N", help="the one channel or band to use")
    add_output(parser, "each pixel's class number, or 0 where it is masked", ".png", name="MASK.png")
    add_output(parser, "a model for texview map", SEGMENTER_SUFFIX, flag="--save-model", required=False)
    add_measuring(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.core.errors import blaming
    from texview.core.workers import thread_count
    from texview.features.survey import survey
    from texview.reports.map_files import MapOutputs
    from texview.segmentation.file import save_segmenter
    from texview.segmentation.label_images import read_labels
    from texview.segmentation.learning import Learner
    from texview.segmentation.mapping import MappedImage, features_of, learn, segment

    size, threads = given_size(arguments), thread_count(arguments.jobs)
    preparation = survey([arguments.image], 1, channel=arguments.channel).preparation
    image = preparation.load(arguments.image)
    marks, named = read_labels(arguments.marks, image.header)
    names = [(named[at] if at < len(named) else "") or str(at + 1) for at in range(int(marks.max()))]
    features = features_of(arguments.image, image, preparation, threads)
    with blaming(arguments.marks):
        segmenter = learn(Learner([features]), [marks], names, preparation)
    mapped = MappedImage(arguments.image, image, segment(segmenter, image, features, threads), size)
    del features  # Measuring needs the room.
    if arguments.save_model:
        save_segmenter(segmenter, arguments.save_model)
    outputs = MapOutputs(None, arguments.output, arguments.figure, arguments.areas, arguments.regions)
    write_and_show(mapped, outputs, console, arguments.save_model)
    if preparation.channel:
        console.note(f"Only {preparation.channel} was read; --channel chooses another.")
