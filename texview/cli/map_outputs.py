"""What `segment` and `map` share: their further outputs, and their table of areas."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from texview.cli import flags
from texview.cli.outputs import add_output, spare
from texview.cli.printing import Console

if TYPE_CHECKING:
    from texview.data.images.pixel_size import PixelSize
    from texview.reports.map_files import MapOutputs
    from texview.segmentation.mapping import MappedImage
    from texview.session.segment.marking import Marking


def add_measuring(parser: ArgumentParser) -> None:
    add_output(parser, "the map with a legend", ".png", flag="--figure", required=False)
    add_output(
        parser, "each class's area; columns begin: file, class, pixels, share", ".csv", flag="--areas", required=False
    )
    add_output(parser, "each region's size and place", ".csv", flag="--regions", required=False)
    parser.add_argument(
        "--pixel-size", metavar="LENGTH", help="for areas, as in 0.5um (default: what the file declares)"
    )
    flags.add_running(parser, cluster=False)


def marking_in(path: str, arguments: Namespace) -> "Marking | None":
    """The work in a project of the Segment tab, if the path is one. No output may replace a file that it needs."""
    from texview.session.projects.file import is_project, load_project, tab_of

    if not (is_project(path) and tab_of(path) == "segment"):
        return None
    marking: Marking = load_project(path).state
    spare(arguments, filter(None, (*marking.paths, marking.model)))
    return marking


def given_size(arguments: Namespace, marking: "Marking | None") -> "PixelSize | None":
    from texview.data.images.pixel_size import PixelSize

    if arguments.pixel_size is not None:
        return PixelSize.parse(arguments.pixel_size)
    return marking.pixel_size if marking else None


def write_and_show(
    mapped: "MappedImage",
    outputs: "MapOutputs",
    console: Console,
    also_written: str | None = None,
    tabled: "Iterable[MappedImage] | None" = None,
) -> None:
    """The tables are of `mapped` alone, unless `tabled` gives their maps."""
    from texview.reports.map_files import write_pictures, write_tables
    from texview.reports.map_pictures import area_text, colour_of

    write_pictures(mapped, outputs)
    if outputs.areas or outputs.regions:
        write_tables([mapped] if tabled is None else tabled, outputs)
    for note in mapped.image.notes:
        console.note(f"{mapped.file}: {note}")
    if (hidden := mapped.class_map.hidden) is not None and hidden.any():
        console.note(
            f"{mapped.file}: {hidden.mean():.1%} is masked, or outside the model's region. Shares are of the rest."
        )
    console.say(f"Wrote {', '.join(str(path) for path in (*vars(outputs).values(), also_written) if path)}.")
    rows = [
        (
            area.name,
            f"#{bytes(colour_of(area.number)).hex()}",
            f"{area.share:.1%}",
            area_text(area),
            f"{area.regions:,}",
        )
        for area in sorted(mapped.areas, key=lambda area: -area.pixels)
        if area.pixels
    ]
    console.table([("Class", "Colour", "Share", "Area", "Regions"), *rows], text_columns=2)
