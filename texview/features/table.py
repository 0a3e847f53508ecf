"""Features of any images, as a file for other programs."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from texview.core.files import PathLike, atomic_write, suffix_of, write_csv
from texview.core.tasks import reporting
from texview.data.folders.dataset import Skipped
from texview.features.extraction import Described, Extractor, nothing_usable


def write_features(
    output: PathLike, files: Sequence[str], extractor: Extractor, jobs: int | None
) -> tuple[list[Described], list[Skipped]]:
    """Write a row for each image, or for each tile, as .csv or .npz. Raises InputError if none could be described."""
    suffix = suffix_of(output, ".csv", ".npz")
    results = list(extractor.describe_files(files, jobs))
    described = [result for result in results if isinstance(result, Described)]
    skipped = [result for result in results if isinstance(result, Skipped)]
    if not described:
        raise nothing_usable(skipped)
    width = described[0].rows.shape[1]
    for image in described:
        image.check_width(extractor.descriptor, width)
    names, owners = extractor.descriptor.feature_names(width), [image.path for image in described for _ in image.rows]
    if suffix == ".npz":
        with atomic_write(output) as file:
            np.savez(file, features=np.vstack([image.rows for image in described]), files=owners, names=names)
        return described, skipped
    # Nine digits keep all that float32 holds.
    rows = ([image.path, *map("{:.9g}".format, row.tolist())] for image in described for row in image.rows)
    write_csv(output, chain([["file", *names]], reporting("Writing", rows, len(owners))))
    return described, skipped
