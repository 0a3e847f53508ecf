"""Naming new images with a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from texview.core.files import PathLike
from texview.data.folders.dataset import Skipped
from texview.features.cache import FeatureCache
from texview.features.extraction import Extractor, images_among
from texview.models.model import Model


@dataclass(frozen=True, slots=True)
class Prediction:
    """`top` holds up to three classes with their probabilities, best first.

    `reason` says why it is unsure, or unreadable. `notes` say what was unusual in reading the file,
    such as values outside the range that the model learnt.
    """

    file: str
    top: tuple[tuple[str, float], ...] = ()
    doubt: float | None = None
    reason: str = ""
    notes: tuple[str, ...] = ()

    @property
    def status(self) -> str:
        return "unreadable" if self.doubt is None else "unsure" if self.doubt > 1 else "ok"


def predict(model: Model, paths: Sequence[PathLike], jobs: int | None = None, cache: bool = True) -> list[Prediction]:
    """Name images with a model.

    Parameters
    ----------
    model : Model
        From `train` or `load_model`.
    paths : sequence of str or path
        Image files, and folders that are searched at any depth.
    jobs : int, optional
        Threads to use. By default, every core.
    cache : bool, default True
        Whether to keep features on disk.

    Returns
    -------
    list of Prediction
        One for each image, with its `file`, its `top` classes and its `status`.
    """
    files, skipped = images_among(paths)
    model.prepare()
    extractor = Extractor(model.descriptor, model.preparation, FeatureCache() if cache else None)
    predictions = []
    # BLAS threads would only spin beside the workers that are describing.
    with threadpool_limits(1):
        for result in extractor.describe_files(files, jobs):
            if isinstance(result, Skipped):
                predictions.append(Prediction(result.path, reason=result.reason))
                continue
            result.check_width(model.descriptor, len(model.pipeline.mean))
            shares, doubt, reason = model.judge(result.rows, result.facts)
            top = tuple((model.classes[c], float(shares[c])) for c in (-shares).argsort(kind="stable")[:3])
            predictions.append(Prediction(result.path, top, doubt, reason, tuple(result.facts.notes)))
    return predictions + [Prediction(entry.path, reason=entry.reason) for entry in skipped]


def tally(predictions: Sequence[Prediction]) -> str:
    counts = Counter(prediction.status for prediction in predictions)
    return ", ".join(f"{counts[status]:,} {status}" for status in ("ok", "unsure", "unreadable") if counts[status])
