"""Noticing that a folder's files have changed while it was open."""

from typing import NamedTuple

from texview.data.folders.scan import added_and_removed
from texview.evaluation.options import FolderReading
from texview.session.classify.fingerprints import Moves, find_moves
from texview.session.classify.folder import Data, Folder, open_folder


class Reopened(NamedTuple):
    """The folder as it is now, where the edited images went, and a sentence on what changed."""

    folder: Folder
    moves: Moves
    news: str


def reopened(data: Data, reading: FolderReading) -> Reopened:
    before = data.folder
    marks = before.fingerprints.of([*data.touched, *before.witnesses])
    folder = open_folder(before.root, reading)
    added, removed = folder.listing.listed - before.listing.listed, before.listing.listed - folder.listing.listed
    counts = [f"{len(names):,} {what}" for names, what in ((added, "added"), (removed, "removed")) if names]
    news = f"The folder's images have changed since it was opened: {' and '.join(counts)}."
    known = folder.listing.listed and before.listing.listed
    return Reopened(folder, find_moves(marks, before.witnesses, folder.images), news if counts and known else "")


def if_changed(data: Data, reading: FolderReading) -> Reopened | None:
    """None if the folder holds the files that it held. That takes only a listing."""
    now = reopened(data, reading) if any(added_and_removed(data.folder.listing)) else None
    return now if now and now.news else None
