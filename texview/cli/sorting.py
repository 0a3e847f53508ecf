"""What `texview sort` reads. It is loaded only when that runs."""

import os
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from texview.cli.flags import options_from
from texview.cli.printing import Console
from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.data.folders.classes import left_out_note
from texview.data.folders.dataset import Dataset, Sample
from texview.data.folders.questions import Question
from texview.data.folders.reading import open_listing
from texview.data.folders.sheets import read_sheets
from texview.evaluation.options import Options
from texview.reports.tables import SORTING_HEADER
from texview.session.classify.folder import Data, open_folder
from texview.session.sorting import excluded_images, sorted_images


def opened_for_sorting(arguments: Namespace, console: Console) -> tuple[Dataset, list[Sample], set[str], Options]:
    """The folder or project, its images with any labels, those that the user has excluded, and the options."""
    options = options_from(arguments, console)
    if _has_no_rows(options.labels):
        options = replace(options, labels=None)
    data, reading = getattr(arguments, "project", (None, None))
    if not data:
        data = Data(open_folder(arguments.folder, options.reading))
    elif reading != options.reading:
        data = replace(data, folder=open_folder(data.folder.root, options.reading))
    if isinstance(data.folder.doubt, Question):
        raise data.folder.doubt
    listing = data.folder.listing
    for note in data.folder.doubt.notes if data.folder.doubt else listing.notes:
        if not (listing.unlabelled and note == left_out_note(listing.unlabelled)):
            console.note(note)
    return listing, sorted_images(data), excluded_images(data), options


def _has_no_rows(labels: str | None) -> bool:
    """A label file that has only its headings so far."""
    if not labels:
        return False
    rows = [row for sheet in read_sheets(Path(labels)) for row in sheet.rows if any(row)]
    return len(rows) == 1 and not any("." in cell for cell in rows[0])


def is_earlier_output(path: PathLike, listing: Dataset) -> bool:
    """Whether a table in the folder is one that `sort` wrote, and holds no answer that would be lost with it."""
    with suppress(FileError):
        if path in listing.sources:
            header, *rows = read_sheets(Path(path))[0].rows or [[]]
            if tuple(header[: len(SORTING_HEADER)]) == SORTING_HEADER:
                source, given = header.index("source"), header.index("given")
                return all(row[source : source + 1] == ["given"] or not any(row[given : given + 1]) for row in rows)
    return False


def checked_labels(listing: Dataset, path: str) -> dict[str, str]:
    return {image.name: image.label for image in open_listing(listing.root, path).images if image.label}


def image_named(text: str, listing: Dataset) -> str:
    """The name of the image that a path leads to, from here or from the folder."""
    wanted = {os.path.realpath(text), os.path.realpath(listing.root / text)}
    for image in listing.images:
        if os.path.realpath(image.path) in wanted:
            return image.name
    raise FileError(text, f"is not one of the images of {listing.root}")
