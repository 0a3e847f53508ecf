"""Map and measure an image from a few painted marks."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from texview.cli.map_outputs import add_measuring, given_size, marking_in, write_and_show
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.core.errors import FileError, blaming
from texview.segmentation import SEGMENTER_SUFFIX

if TYPE_CHECKING:
    from texview.reports.map_files import MapOutputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE|PROJECT", help="a project of the Segment tab brings its own marks")
    parser.add_argument(
        "--marks", metavar="MARKS.png", help="8-bit, of the image's size: 0 is unmarked, classes count from 1"
    )
    parser.add_argument("--channel", metavar="NAME|N", help="the one channel or band to use")
    add_output(parser, "each pixel's class number, or 0 where it is masked", ".png", name="MASK.png")
    add_output(parser, "a model for texview map", SEGMENTER_SUFFIX, flag="--save-model", required=False)
    add_measuring(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.reports.map_files import MapOutputs
    from texview.session.projects.file import is_project

    outputs = MapOutputs(None, arguments.output, arguments.figure, arguments.areas, arguments.regions)
    (_from_project if is_project(arguments.image) else _from_marks)(arguments, outputs, console)


def _from_project(arguments: Namespace, outputs: "MapOutputs", console: Console) -> None:
    """As the tab exports: the tables cover every image, and the pictures are of the one that was shown."""
    from dataclasses import replace

    from texview.segmentation.file import save_segmenter
    from texview.segmentation.segmenter import Segmenter
    from texview.session.segment.mapper import Mapper

    if not (marking := marking_in(arguments.image, arguments)):
        raise FileError(arguments.image, "it is not a project of the Segment tab; texview map takes its model")
    if arguments.marks or arguments.channel:
        raise FileError(arguments.image, "a project has its own marks and channel, so leave out --marks and --channel")
    marking, mapper = replace(marking, pixel_size=given_size(arguments, marking)), Mapper(arguments.jobs)
    with blaming(arguments.image):
        model = mapper.named_model(marking)
    if arguments.save_model:
        if not isinstance(model, Segmenter):
            raise FileError(arguments.image, f"it is mapped by {marking.model}, which is not a model from marks")
        save_segmenter(model, arguments.save_model)
    (shown,) = mapper.maps(marking, [marking.current])
    write_and_show(shown, outputs, console, arguments.save_model, mapper.maps(marking, range(len(marking.images))))
    if len(marking.images) > 1:
        console.note(
            f"These areas and the pictures are of {marking.image.title}. "
            f"--areas and --regions cover all {len(marking.images):,} images."
        )


def _from_marks(arguments: Namespace, outputs: "MapOutputs", console: Console) -> None:
    from texview.core.workers import thread_count
    from texview.features.survey import survey
    from texview.segmentation.file import save_segmenter
    from texview.segmentation.label_images import read_labels
    from texview.segmentation.learning import Learner
    from texview.segmentation.mapping import MappedImage, features_of, learn, segment

    if not arguments.marks:
        raise FileError(arguments.image, "an image needs --marks MARKS.png, which the Segment tab can save")
    size, threads = given_size(arguments, None), thread_count(arguments.jobs)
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
    write_and_show(mapped, outputs, console, arguments.save_model)
    if preparation.channel:
        console.note(f"Only {preparation.channel} was read; --channel chooses another.")
