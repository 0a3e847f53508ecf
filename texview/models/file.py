"""Model files: numbers and text only, checked through before use. Every field is written by explicit name."""

from functools import partial
from typing import Any

from texview.classifiers.pipeline import Pipeline
from texview.classifiers.registry import classifier_named
from texview.core.archive import LARGEST, ArchiveFormat, StoredArrays
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.limits import Limit
from texview.descriptors.registry import descriptor_from_record
from texview.features.preparation import Preparation
from texview.models.model import HeldOutScore, Model
from texview.models.novelty import DoubtLimits, NoveltyDetector
from texview.models.trials import Trial, TriedModel, trials_of
from texview.models.usual import UsualImages

MAX_CLASSES = 10_000
FORMAT = ArchiveFormat("model", version=2, max_bytes=2**30)


def save_model(model: Model, path: PathLike) -> None:
    """Write a model as one file, which holds no code, no images and no paths.

    Parameters
    ----------
    model : Model
    path : str or path
        Usually NAME.texmodel. An earlier file is replaced only once the new one is whole.
    """
    pipeline, classifier = model.pipeline, model.pipeline.classifier
    header = {
        "descriptor": model.descriptor.record(),
        "assets": model.assets,
        "trials": [trial.record() for trial in trials_of(model)],
        "features": len(pipeline.mean),
        "preparation": model.preparation.record(),
        "classes": model.classes,
        "classifier": {"name": classifier.name, "version": classifier.version},
        "temperature": model.temperature,
        "doubt": model.doubt_limits.record(),
        "side": model.side,
        "usual": model.usual and model.usual.record(),
        "notes": model.notes,
        "evaluation": model.score.record,
    }
    arrays = {
        "mean": pipeline.mean,
        "class_means": pipeline.class_means,
        **classifier.arrays(),
        **model.novelty.arrays(),
    }
    FORMAT.write(path, header, arrays if pipeline.factors is None else arrays | {"factors": pipeline.factors})


def load_model(path: PathLike) -> Model:
    """Open a model that this or any earlier release saved. That runs no code from the file.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is damaged, too large or newer than this release, or needs a plug-in that is not loaded.
    """
    return FORMAT.read(path, _build)


def _from_format_1(header: dict[str, Any], stored: StoredArrays) -> dict[str, Any]:
    """Format 1 had one version for all descriptors, and kept the limits of doubt as an array."""
    settings = dict(header["descriptor"])
    *weights, combined, residual = stored.take("doubt_rule", [5]).tolist()
    return header | {
        "descriptor": {"name": settings.pop("name"), "version": header["engine"], "settings": settings},
        "assets": {},
        "usual": None,
        "notes": [],
        "features": stored.layout("mean")[0][0],
        "classifier": {"name": header["classifier"], "version": 1},
        "doubt": {"weights": weights, "combined": combined, "residual": residual},
    }


def _build(header: dict[str, Any], stored: StoredArrays) -> Model:
    if header["version"] == 1:
        header = _from_format_1(header, stored)
    descriptor, classes = descriptor_from_record(header["descriptor"]), header["classes"]
    if not (isinstance(classes, list) and all(isinstance(label, str) for label in classes)):
        raise ValueError("its classes are not a list of names")
    count = int(Limit("the number of classes", 2, MAX_CLASSES).check(len(classes)))
    width = int(Limit("its number of features", 1, whole=True).check(header["features"]))
    if descriptor.blocks and descriptor.feature_count != width:
        raise ValueError("its number of features does not fit its descriptor")
    kind = classifier_named(header["classifier"]["name"])
    if header["classifier"]["version"] != kind.version:
        raise InputError(f"saved by a newer texview, whose {kind.title} differs; upgrade to open it")
    pipeline = Pipeline(
        factors=stored.take("factors", [width]) if "factors" in stored else None,
        mean=stored.take("mean", [width]),
        class_means=stored.take("class_means", [count, width]),
        classifier=kind.from_arrays(stored, width, count),
    )
    trials = tuple(map(Trial.from_record, header.get("trials", ())))
    return (partial(TriedModel, trials=trials) if trials else Model)(
        descriptor=descriptor,
        assets=dict(header["assets"]),
        preparation=Preparation.from_record(header["preparation"]),
        classes=tuple(classes),
        pipeline=pipeline,
        novelty=NoveltyDetector.from_arrays(stored, width, count),
        temperature=Limit("its temperature", 1 / LARGEST).check(header["temperature"]),
        doubt_limits=DoubtLimits.from_record(header["doubt"]),
        side=int(Limit("its image side", 1, 2**30, whole=True).check(header["side"])),
        score=HeldOutScore.of(header["evaluation"]),
        usual=None if header["usual"] is None else UsualImages.from_record(header["usual"]),
        notes=tuple(map(str, header["notes"])),
    )
