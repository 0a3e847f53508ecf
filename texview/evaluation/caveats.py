"""What a reader of a score must know, and when there can be no score. No sentence names a file."""

from collections.abc import Iterator

import numpy as np

from texview.classifiers.folds import SHUFFLED, groups_per_class
from texview.core.errors import InputError
from texview.evaluation.plan import Plan
from texview.evaluation.study import Study

_CLASSES_NAMED = 5
_LEAST_MISTAKES = 6
_TOLD_APART = 0.9


def refuse_unscorable(study: Study, plan: Plan) -> None:
    root = study.dataset.root
    if not plan.splits:
        if plan.protocol == "fixed" and np.isin(*_sides(study, study.relations.copies)).all():
            raise InputError(
                f"{root}: nothing can be tested: every test image is a copy of a training image, as texview check "
                "shows; test on other images, or pool both sides with --protocol kfold"
            )
        hint = ""
        if plan.is_drawn and groups_per_class(study.labels, study.relations.copies).max() < 2:
            hint = "; add images of other surfaces, or cut tiles that do not overlap"
        elif plan.is_drawn and plan.by_group:
            hint = "; add images, or turn groups off with --groups none"
        everything = np.unique(study.labels)
        raise InputError(f"{root}: nothing can be tested: in {_named(study, everything)}, {_cause(plan)}{hint}")
    counts = _training_counts(study, plan)
    if (np.count_nonzero(counts, axis=1) < 2).any():
        raise InputError(f"{root}: there are no training images of {_named(study, np.flatnonzero(counts.min(0) == 0))}")


def caveats(study: Study, plan: Plan) -> Iterator[str]:
    """The gravest come first."""
    yield from map(str, study.giveaways)
    yield from _on_copies(study, plan)
    yield from _on_specimens(study, plan)
    tested = np.concatenate([study.labels[split.test] for split in plan.splits])
    if (untested := np.setdiff1d(study.labels, tested)).size:
        yield f"The score leaves out {_named(study, untested)}, where {_cause(plan)}."
    per_class = study.splitting.per_class
    if per_class and (short := np.flatnonzero(_training_counts(study, plan).min(axis=0) < per_class)).size:
        yield f"There are fewer than {per_class} training images of {_named(study, short)}."
    yield from study.dataset.notes


def mixtures(study: Study, confusion: np.ndarray) -> Iterator[str]:
    """Classes whose images mostly pass for several others that are told apart, as a folder of unsorted images does."""
    for number, name in enumerate(study.dataset.classes):
        mistakes = np.delete(confusion[number], number)
        if mistakes.sum() < max(_LEAST_MISTAKES, confusion[number, number]) or 4 * mistakes.max() > 3 * mistakes.sum():
            continue
        others = np.delete(np.delete(confusion, number, 0), number, 1)
        if np.trace(others) > _TOLD_APART * others.sum():
            passed_for = np.setdiff1d(np.flatnonzero(confusion[number]), number)
            yield (
                f"Class “{name}” looks like a mixture of {_named(study, passed_for)}. "
                "If its images are still to be sorted, exclude them, or call their folder “unsorted”."
            )


def _on_copies(study: Study, plan: Plan) -> Iterator[str]:
    copies, sets = study.relations.copies, study.copy_sets
    if conflicts := sum(found.labels_differ for found in sets):
        yield f"In {_counted(conflicts, 'set')} of copies the labels differ, so some labels may be wrong."
    exposed = [np.isin(copies[split.test], copies[split.train]).mean() for split in plan.splits]
    if any(exposed):
        yield (
            f"Copies lie on both sides of these splits, as the papers' protocol allows: {np.mean(exposed):.1%} of the "
            "test images have a copy among the training images, which flatters the score."
        )
    elif sets and plan.is_drawn:
        images, count = sum(len(found.copies) for found in sets), _counted(len(sets), "set")
        yield f"{images:,} images are copies or overlap, in {count}. No set is on both sides of a split."
    if plan.dropped:
        dropped = {entry.path for entry in plan.dropped}
        untested = [sample.path in dropped for sample in study.dataset.samples]
        trained = np.concatenate([split.train for split in plan.splits])
        if left_out := int(np.isin(copies[untested], copies[trained]).sum()):
            yield f"The score leaves out {_counted(left_out, 'test image')} with a copy among the training images."


def _on_specimens(study: Study, plan: Plan) -> Iterator[str]:
    relations = study.relations
    known = relations.sequence == SHUFFLED
    if plan.in_runs:
        timed = [facts.captured is not None for facts in study.features.facts]
        order = "capture time" if all(timed) else "capture time or else name" if any(timed) else "name"
        which = f" for {np.sum(~known):,} of the {len(known):,} images" * bool(known.any())
        yield (
            f"No specimens are known{which}. Neighbours often show the same thing, so such images are held out in "
            f"runs, in order of {order}."
        )
    train, test = (relations.specimens[side[known[side]]] for side in plan.splits[0])
    if shared := np.intersect1d(train, test).size:
        yield f"A split has images of {_counted(shared, 'specimen')} on both sides, which flatters the score."


def _sides(study: Study, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    tested = np.array([sample.part == "test" for sample in study.dataset.samples])
    return values[tested], values[~tested]


def _cause(plan: Plan) -> str:
    if plan.protocol == "fixed":
        return "there is no test image that differs from the training images"
    return "all the images are copies or overlapping views of one another" + ", or of one specimen" * plan.by_group


def _training_counts(study: Study, plan: Plan) -> np.ndarray:
    classes = len(study.dataset.classes)
    return np.array([np.bincount(study.labels[split.train], minlength=classes) for split in plan.splits])


def _named(study: Study, numbers: np.ndarray) -> str:
    names = ", ".join(f"“{study.dataset.classes[number]}”" for number in numbers[:_CLASSES_NAMED])
    return f"class {names}" if len(numbers) == 1 else f"classes {names}" + " and more" * (len(numbers) > _CLASSES_NAMED)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
