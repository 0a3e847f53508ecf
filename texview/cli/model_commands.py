"""The commands that apply a saved model."""

from argparse import Namespace

from texview.cli.printing import Console
from texview.core.files import suffix_of
from texview.data.folders.dataset import Skipped
from texview.features.extraction import nothing_usable
from texview.models.class_map import map_classes
from texview.models.file import load_model
from texview.models.model import Model
from texview.models.prediction import predict, tally, write_predictions
from texview.reports.pictures import class_colour, paint_classes, paint_evidence, write_png
from texview.reports.summary import percent


def _model(arguments: Namespace, suffix: str) -> Model:
    suffix_of(arguments.output, suffix)
    return load_model(arguments.model)


def run_predict(arguments: Namespace, console: Console) -> None:
    predictions = predict(_model(arguments, ".csv"), arguments.paths, arguments.jobs, arguments.cache)
    unreadable = [Skipped(entry.file, entry.reason) for entry in predictions if entry.status == "unreadable"]
    if len(unreadable) == len(predictions):
        raise nothing_usable(unreadable)
    write_predictions(arguments.output, predictions)
    console.skipped(unreadable)
    console.say(f"Wrote {arguments.output}: {tally(predictions)}")


def run_explain(arguments: Namespace, console: Console) -> None:
    evidence = _model(arguments, ".png").evidence(arguments.image, arguments.label)
    write_png(arguments.output, paint_evidence(evidence))
    console.say(
        f"Wrote {arguments.output}: orange favours {evidence.chosen}, and blue {evidence.rival}.",
        f"Margin {evidence.margin:.4g} = pixels {evidence.pixels.sum():.4g} + constant {evidence.constant:.4g}",
    )
    for aspect in ("ring", "step"):
        shares = evidence.carried_by(aspect).items()
        console.table([(aspect.capitalize(), "Evidence"), *((key, f"{share:+.3g}") for key, share in shares)])


def run_map(arguments: Namespace, console: Console) -> None:
    model = _model(arguments, ".png")
    class_map = map_classes(model, arguments.image, arguments.window, arguments.jobs)
    write_png(arguments.output, paint_classes(class_map))
    console.say(f"Wrote {arguments.output}, from windows of {class_map.window} pixels.")
    rows = [
        (model.classes[c], f"#{bytes(class_colour(c)).hex()}", percent(share)) for c, share in class_map.shares.items()
    ]
    console.table([("Class", "Colour", "Area"), *rows], text_columns=2)
