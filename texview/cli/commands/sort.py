"""Group similar images, propose labels from a few that you give, and say which to label next."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output, spare
from texview.cli.printing import Console

_MOST_SIMILAR = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="images with few labels or none, or a project")
    add_output(parser, "columns begin: file, label, confidence, cluster, ask; type answers under given", ".csv")
    add = parser.add_argument
    add("--checked", metavar="FILE", help="your labels for the images numbered under check, to measure the proposals")
    add("--like", metavar="IMAGE", help="rank the folder by how alike it is to this one of its images")
    add("--copy-to", metavar="FOLDER", help="copy the images into class folders here; none is moved or replaced")
    flags.add_reading(parser)
    flags.add_describing(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.sorting import checked_labels, image_named, is_earlier_output, opened_for_sorting
    from texview.core.files import write_csv
    from texview.data.folders.files import files_of
    from texview.reports.tables import sorting_table
    from texview.sorting.collection import collect
    from texview.sorting.filing import check_destination, copy_into_classes, filings_of
    from texview.sorting.proposals import propose
    from texview.sorting.spot_check import SpotCheck

    listing, images, set_aside, options = opened_for_sorting(arguments, console)
    spare(arguments, [arguments.checked, *(file for file in files_of(listing) if not is_earlier_output(file, listing))])
    verdicts = checked_labels(listing, arguments.checked) if arguments.checked else {}
    like = arguments.like and image_named(arguments.like, listing)
    if arguments.copy_to:
        check_destination(arguments.copy_to, [listing.root])
    collection = collect(images, options.request)
    proposals = propose(collection, {image.name: image.label for image in images}, set_aside)
    check = SpotCheck.of(proposals).answered(verdicts.items())
    ranking = collection.most_like(like) if like else {}
    write_csv(arguments.output, sorting_table(images, proposals, check, ranking))
    copied = [copy_into_classes(filings_of(proposals), arguments.copy_to)] if arguments.copy_to else []
    console.skipped(collection.skipped)
    if len(check.verdicts) > len(check.right) or (verdicts and not check.verdicts):
        console.note(f"Only checks up to the first gap count, and {next(iter(check.waiting), 'the first')} has none.")
    groups = collection.similarity.clusters.max() + 1
    console.say(
        f"Wrote {arguments.output}. {proposals} Groups of similar images: {groups}.", *[check] * bool(check.drawn)
    )
    if len(proposals.ask):
        console.say("Next, label the images numbered under ask, in the column given, and pass that file as --labels.")
    console.say(*copied)
    if ranking:
        nearest = [(name, f"{likeness:.2f}") for name, likeness in ranking.items()][1 : _MOST_SIMILAR + 1]
        console.table([(f"Most like {like}", "Likeness"), *nearest])
