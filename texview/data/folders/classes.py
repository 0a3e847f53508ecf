"""Keeping a data set to the classes that can be learnt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from texview.core.errors import FileError
from texview.data.folders.dataset import Dataset, Sample, Skipped
from texview.data.folders.text import counted, natural_key

EXPECTED_LAYOUT = (
    "texview expects one subfolder for each class (oak/1.jpg, elm/1.jpg), names that start with the class "
    "(oak-1.jpg), or a label file, with at least two classes of two or more images"
)


def classes_of(samples: Sequence[Sample]) -> tuple[str, ...]:
    return tuple(sorted({sample.label for sample in samples}, key=natural_key))


def left_out_note(unlabelled: Sequence[Sample]) -> str:
    count = counted(len(unlabelled), "image has no label and is", "images have no label and are")
    return f"{count} left out, such as {unlabelled[0].name}."


def too_few_classes(
    samples: Sequence[Sample], causes: Sequence[Skipped], found: str = "no class with two images"
) -> str:
    """Why these samples cannot be classified, with the first of the files that were left out."""
    counts = Counter(sample.label for sample in samples)
    found = next((f"only one class, “{label}”" for label, count in counts.items() if count > 1), found)
    causes = causes or [
        Skipped(s.path, f"class “{s.label}” has only one image") for s in samples if counts[s.label] == 1
    ]
    if causes:
        more = f"; {len(causes) - 1:,} more left out" if len(causes) > 1 else ""
        found += f" ({causes[0].path}: {causes[0].reason}{more})"
    return f"found {found}. {EXPECTED_LAYOUT}"


def without_small_classes(dataset: Dataset, dropped: Sequence[Skipped]) -> Dataset:
    """Leave out the `dropped` files, then every class with fewer than two images. All are listed in `skipped`.

    Raises InputError if fewer than two classes remain.
    """
    gone = {skipped.path for skipped in dropped}
    samples = [sample for sample in dataset.samples if sample.path not in gone]
    counts = Counter(sample.label for sample in samples)
    small = [Skipped(label, f"class “{label}” has no usable images") for label in dataset.classes if not counts[label]]
    small += [Skipped(s.path, f"class “{s.label}” has only one image") for s in samples if counts[s.label] == 1]
    lone = (*dataset.lone, *(sample for sample in samples if counts[sample.label] == 1))
    samples = [sample for sample in samples if counts[sample.label] > 1]
    classes, skipped = classes_of(samples), (*dataset.skipped, *dropped, *small)
    if len(classes) < 2:
        causes = [*dropped, *small, *dataset.skipped]
        raise FileError(
            dataset.root, too_few_classes(samples, causes, "no class with two images" if counts else "no images")
        )
    layout = dataset.layout
    trained = {sample.label for sample in samples if sample.part == "train"}
    if samples[0].part and (len(trained) < 2 or all(sample.part == "train" for sample in samples)):
        samples = [replace(sample, part=None) for sample in samples]
        layout += " Too little is left of one side, so there is no fixed split."
    grouping = dataset.grouping if any(sample.group for sample in samples) else "none"
    return replace(
        dataset, samples=tuple(samples), grouping=grouping, classes=classes, skipped=skipped, layout=layout, lone=lone
    )
