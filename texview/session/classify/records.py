"""Options and results as plain data, and back. Every field is written by explicit name."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from texview.classifiers.registry import classifier_named
from texview.data.folders.dataset import Sample
from texview.descriptors.registry import descriptor_from_record
from texview.evaluation.check import Finding
from texview.evaluation.comparison import Comparison, Run, published
from texview.evaluation.evaluation import ClassFigures
from texview.evaluation.options import Options
from texview.evaluation.relations import Copy, CopySet
from texview.evaluation.stress import StressCurve, StressTest
from texview.evaluation.sweeps import Sweep
from texview.features.changes import CHANGES
from texview.features.near_copies.search import CopyPair
from texview.models.prediction import Prediction
from texview.session.classify.results import Check, RunTable, Score
from texview.session.projects.paths import Paths

Record = Mapping[str, Any]

# How many threads to use, and whether to cache, belong to a machine and not to the work.
PLAIN_OPTIONS = (
    *("color", "classifier", "protocol", "per_class", "seed", "groups", "roles"),
    *("scale", "tile", "channel", "pixel_size", "augment"),
)


def options_record(options: Options, paths: Paths) -> Record:
    return {name: getattr(options, name) for name in PLAIN_OPTIONS} | {
        "descriptor": options.descriptor.record(),
        "labels": options.labels and paths.stored(options.labels),
        "region": options.region,
    }


def options_from(record: Record, paths: Paths) -> Options:
    return Options(
        descriptor=descriptor_from_record(record["descriptor"]),
        labels=record["labels"] and paths.likely(record["labels"]),
        region=record["region"] and tuple(map(float, record["region"])),
        **{name: record[name] for name in PLAIN_OPTIONS if name in record},
    )


def check_record(check: Check) -> Record:
    def copy_record(copy: Copy) -> Record:
        pair = copy.pair and {"kind": copy.pair.kind, "overlap": copy.pair.overlap, "strength": copy.pair.strength}
        original = copy.original and copy.original.name
        return {"image": copy.sample.name, "label": copy.sample.label, "original": original, "pair": pair}

    return {
        "key": check.key,
        "findings": [{"kind": one.kind, "message": one.message, "details": one.details} for one in check.findings],
        "copies": [list(map(copy_record, found.copies)) for found in check.copy_sets],
    }


def check_from(record: Record, root: Path) -> Check:
    def sample(name: str, label: str = "") -> Sample:
        return Sample(os.path.join(root, *name.split("/")), name, label)

    def copy_from(copy: Record) -> Copy:
        pair = copy["pair"]
        pair = pair and CopyPair(0, 0, str(pair["kind"]), float(pair["overlap"]), float(pair["strength"]))
        return Copy(sample(copy["image"], str(copy["label"])), copy["original"] and sample(copy["original"]), pair)

    findings = (Finding(str(one["kind"]), str(one["message"]), _texts(one["details"])) for one in record["findings"])
    copy_sets = (CopySet(tuple(map(copy_from, copies))) for copies in record["copies"])
    return Check(str(record["key"]), tuple(findings), tuple(copy_sets))


def score_record(score: Score) -> Record:
    return {
        "headline": score.headline,
        "warnings": score.warnings,
        "lines": score.lines,
        "balanced_accuracy": score.balanced_accuracy,
        "confusion": score.confusion.tolist(),
        "classes": [
            {"label": row.label, "images": row.images, "precision": row.precision, "recall": row.recall}
            for row in score.figures
        ],
    }


def score_from(record: Record) -> Score:
    figures = tuple(
        ClassFigures(str(row["label"]), int(row["images"]), _number(row["precision"]), _number(row["recall"]))
        for row in record["classes"]
    )
    return Score(
        headline=str(record["headline"]),
        warnings=_texts(record["warnings"]),
        lines=_texts(record["lines"]),
        balanced_accuracy=float(record["balanced_accuracy"]),
        classes=tuple(row.label for row in figures),
        confusion=np.array(record["confusion"], int).reshape(len(figures), len(figures)),
        figures=figures,
    )


def table_record(table: RunTable, paths: Paths) -> Record:
    comparison = table.comparison
    runs = [
        {"descriptor": run.descriptor.record(), "classifier": run.classifier}
        | {"accuracy": run.accuracy, "deviation": run.deviation, "gain": run.gain, "margin": run.margin}
        for run in comparison.runs
    ]
    about = {"protocol": comparison.protocol, "papers": comparison.papers, "faults": comparison.faults}
    return {"key": table.key, "options": options_record(table.options, paths), "runs": runs, **about}


def table_from(record: Record, paths: Paths) -> RunTable:
    runs = tuple(
        Run(
            descriptor_from_record(run["descriptor"]),
            classifier_named(run["classifier"]).name,
            *(float(run[name]) for name in ("accuracy", "deviation", "gain", "margin")),
        )
        for run in record["runs"]
    )
    papers = tuple(paper for paper in record["papers"] if paper in published())
    comparison = Comparison(str(record["protocol"]), runs, papers, (), _texts(record["faults"]))
    return RunTable(str(record["key"]), options_from(record["options"], paths), comparison)


def sweep_record(sweep: Sweep) -> Record:
    points = [
        {"value": value, "accuracy": accuracy, "deviation": deviation}
        for value, accuracy, deviation in zip(sweep.values, sweep.accuracies, sweep.deviations, strict=True)
    ]
    return {"title": sweep.title, "axis": sweep.axis, "points": points, "notes": sweep.notes}


def sweep_from(record: Record) -> Sweep:
    rows = [(float(point["value"]), float(point["accuracy"]), float(point["deviation"])) for point in record["points"]]
    values, accuracies, deviations = zip(*rows, strict=True)
    return Sweep(str(record["title"]), str(record["axis"]), values, accuracies, deviations, _texts(record["notes"]), ())


def stress_record(test: StressTest) -> Record:
    curves = [
        {"change": curve.change.name, "strengths": curve.strengths, "accuracies": curve.accuracies}
        for curve in test.curves
    ]
    return {"images": test.image_count, "accuracy": test.accuracy, "curves": curves}


def stress_from(record: Record) -> StressTest:
    changes, curves = {change.name: change for change in CHANGES}, []
    for curve in record["curves"]:
        points = zip(map(float, curve["strengths"]), map(float, curve["accuracies"]), strict=True)
        strengths, accuracies = zip(*points, strict=True)
        curves.append(StressCurve(changes[curve["change"]], strengths, accuracies))
    return StressTest(int(record["images"]), float(record["accuracy"]), tuple(curves))


def predictions_record(predictions: Sequence[Prediction], paths: Paths) -> Record:
    folders = {folder: n for n, folder in enumerate(dict.fromkeys(os.path.dirname(one.file) for one in predictions))}
    rows = [
        {"folder": folders[os.path.dirname(one.file)], "file": os.path.basename(one.file)}
        | {"top": one.top, "doubt": one.doubt, "reason": one.reason, "notes": one.notes}
        for one in predictions
    ]
    return {"folders": [paths.stored(folder) for folder in folders], "rows": rows}


def predictions_from(record: Record, paths: Paths) -> tuple[Prediction, ...]:
    folders = [paths.likely(folder) for folder in record["folders"]]
    return tuple(
        Prediction(
            file=os.path.join(folders[row["folder"]], row["file"]),
            top=tuple((str(label), float(share)) for label, share in row["top"]),
            doubt=_number(row["doubt"]),
            reason=str(row["reason"]),
            notes=_texts(row["notes"]),
        )
        for row in record["rows"]
    )


def _texts(values: Sequence[object]) -> tuple[str, ...]:
    return tuple(map(str, values))


def _number(value: float | None) -> float | None:
    return None if value is None else float(value)
