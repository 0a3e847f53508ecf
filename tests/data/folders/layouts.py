"""Short ways to write a folder's files, and what was understood of them."""

from itertools import product


def names(template, *choices):
    return [template.format(*parts) for parts in product(*choices)]


def reading_of(dataset):
    """The classes, and the numbers of specimens, test images and unlabelled images."""
    specimens = {sample.group for sample in dataset.samples} - {None}
    tested = sum(sample.part == "test" for sample in dataset.samples)
    return " ".join(dataset.classes), len(specimens), tested, len(dataset.unlabelled)
