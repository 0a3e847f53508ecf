"""Naming new images with a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from texview.core.files import PathLike, write_csv
from texview.data.folders.dataset import Skipped
from texview.features.cache import FeatureCache
from texview.features.extraction import Extractor, images_among
from texview.models.model import Model

_COLUMNS = ("file", "label", "confidence", "status", "second", "second_confidence", "third", "third_confidence")


@dataclass(frozen=True, slots=True)
class Prediction:
    """`top` holds up to three classes with their probabilities, best first. An unreadable file has a reason instead."""

    file: str
    top: tuple[tuple[str, float], ...] = ()
    doubt: float | None = None
    reason: str = ""

    @property
    def status(self) -> str:
        return "unreadable" if self.doubt is None else "unsure" if self.doubt > 1 else "ok"


def predict(model: Model, paths: Sequence[PathLike], jobs: int | None = None, cache: bool = True) -> list[Prediction]:
    """One prediction for each image among files and folders."""
    files, skipped = images_among(paths)
    extractor = Extractor(model.descriptor, model.preparation, FeatureCache() if cache else None)
    predictions = []
    # BLAS threads would only spin beside the workers that are describing.
    with threadpool_limits(1):
        for result in extractor.describe_files(files, jobs):
            if isinstance(result, Skipped):
                predictions.append(Prediction(result.path, reason=result.reason))
                continue
            shares, doubt = model.judge(result.rows)
            top = tuple((model.classes[c], float(shares[c])) for c in (-shares).argsort(kind="stable")[:3])
            predictions.append(Prediction(result.path, top, doubt))
    return predictions + [Prediction(entry.path, reason=entry.reason) for entry in skipped]


def tally(predictions: Sequence[Prediction]) -> str:
    counts = Counter(prediction.status for prediction in predictions)
    return ", ".join(f"{counts[status]:,} {status}" for status in ("ok", "unsure", "unreadable") if counts[status])


def write_predictions(path: PathLike, predictions: Sequence[Prediction]) -> None:
    def row(prediction: Prediction) -> list[object]:
        cells = [cell for label, share in prediction.top for cell in (label, round(share, 6))]
        cells += [""] * (6 - len(cells))
        doubt = "" if prediction.doubt is None else round(prediction.doubt, 6)
        return [prediction.file, *cells[:2], prediction.status, *cells[2:], doubt, prediction.reason]

    write_csv(path, [(*_COLUMNS, "doubt", "reason"), *map(row, predictions)])
