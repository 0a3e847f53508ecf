"""Results as rows of cells, with the header first, and those rows as LaTeX."""

from collections.abc import Mapping, Sequence

from texview.classifiers.registry import CLASSIFIERS
from texview.core.files import PathLike, suffix_of, write_csv, write_text
from texview.data.folders.dataset import Sample
from texview.data.folders.text import natural_key
from texview.evaluation.comparison import Comparison, published
from texview.evaluation.evaluation import ClassFigures
from texview.evaluation.inspection import Inspection, data_map
from texview.evaluation.sweeps import Sweep
from texview.models.prediction import Prediction
from texview.sorting.proposals import Proposals
from texview.sorting.spot_check import SpotCheck

Table = Sequence[Sequence[object]]

TABLE_SUFFIXES = (".csv", ".tex")
SORTING_HEADER = ("file", "label", "confidence", "cluster", "ask", "source", "given", "check")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "%&#_${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " "}
    | {"α": r"$\alpha$", "τ": r"$\tau$", "Δ": r"$\Delta$", "κ": r"$\kappa$", "±": r"$\pm$", "−": "$-$", "–": "--"}
)


def latex(table: Table, text_columns: int, comment: str = "", upright: bool = False) -> str:
    """A tabular, with text to the left and then numbers to the right.

    `upright` turns the numbers' headings and narrows their columns, so that many fit a page. It needs graphicx.
    """
    cells = [[str(cell).translate(_LATEX) for cell in row] for row in table]
    if upright:
        cells[0][text_columns:] = [rf"\rotatebox{{90}}{{{heading}}}" for heading in cells[0][text_columns:]]
    head, *body = (" & ".join(row) + r" \\" for row in cells)
    begin = rf"\begin{{tabular}}{{{('l' * text_columns).ljust(len(table[0]), 'r')}}}"
    lines = [begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]
    if upright:
        # Shrunk only if it is wider than the text.
        fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\setlength{\tabcolsep}{3pt}%"
        lines = [r"% Needs \usepackage{graphicx}", fit, *lines, "}"]
    return "\n".join([*(f"% {line}" for line in comment.splitlines()), *lines, ""])


def figures_table(figures: Sequence[ClassFigures]) -> Table:
    """In per cent, as a paper would print them."""
    rows = (
        (row.label, row.images, *("–" if share is None else f"{100 * share:.1f}" for share in row[2:]))
        for row in figures
    )
    return [("Class", "Images", "Precision, %", "Recall, %"), *rows]


def confusion_table(classes: Sequence[str], counts: Sequence[Sequence[int]]) -> Table:
    return [("True / predicted", *classes), *((label, *row) for label, row in zip(classes, counts, strict=True))]


def comparison_table(comparison: Comparison, paper: str | None = None) -> list[list[str]]:
    """As it is shown."""
    header = ["Descriptor", "Classifier", "Accuracy, %", "Gain on LBP", "95% interval"]
    rows = [header + ([f"Published, {published()[paper]['title']}"] if paper else [])]
    for run in comparison.runs:
        gain, low, high = (f"{100 * value:+.1f}".replace("-", "−") for value in run.gains)
        paired = ["baseline", ""] if run is comparison.runs[0] else [gain, f"{low} to {high}"]
        accuracy = f"{100 * run.accuracy:.1f} ± {100 * run.deviation:.1f}"
        figure = [f"{value:.1f}" if (value := run.published(paper)) else "–"] if paper else []
        rows.append([run.descriptor.full_title, CLASSIFIERS[run.classifier].title, accuracy, *paired, *figure])
    return rows


def write_comparison(path: PathLike, comparison: Comparison, paper: str | None = None, bom: bool = False) -> None:
    """CSV holds the numbers, as fractions; LaTeX holds the table as it is shown."""
    if suffix_of(path, *TABLE_SUFFIXES) == ".tex":
        write_text(path, latex(comparison_table(comparison, paper), 2, comparison.protocol))
        return
    rows: list[Sequence[object]] = [
        ["descriptor", "classifier", "accuracy", "accuracy_std", "gain", "gain_low", "gain_high", "published"]
    ]
    for run in comparison.runs:
        title, figure = run.descriptor.full_title, run.published(paper)
        rows.append([title, run.classifier, run.accuracy, run.deviation, *run.gains, figure and figure / 100])
    write_csv(path, rows, bom)


def sweep_table(sweep: Sweep) -> Table:
    return [
        (sweep.axis, "accuracy", "accuracy_std"),
        *zip(sweep.values, sweep.accuracies, sweep.deviations, strict=True),
    ]


def inspection_table(inspection: Inspection, method: str = "pca") -> Table:
    """A row for each image: what it was taken for if that was wrong, and its place on the map if it is drawn."""
    dataset, mistakes = inspection.study.dataset, {mistake.image: mistake for mistake in inspection.mistakes}
    images, places = data_map(inspection.study, method)
    place_of = dict(zip(images.tolist(), places.tolist(), strict=True))
    rows: list[list[object]] = [["image", "given_label", "map_x", "map_y", "taken_for", "confidence", "suspect"]]
    for image, sample in enumerate(dataset.samples):
        wrong = mistakes.get(image)
        verdict = [dataset.classes[wrong.predicted], wrong.predicted_share, wrong.suspect] if wrong else ["", "", False]
        rows.append([sample.name, sample.label, *place_of.get(image, ("", "")), *verdict])
    return rows


def sorting_table(
    images: Sequence[Sample], proposals: Proposals, check: SpotCheck, likeness: Mapping[str, float]
) -> Table:
    """A row for each image. Only `given` is ever read back as a label."""
    numbers, clusters = proposals.collection.numbers, proposals.collection.similarity.clusters.tolist()
    ask = {image: place for place, image in enumerate(proposals.ask.tolist(), 1)}
    drawn = {name: place for place, name in enumerate(check.drawn, 1)}

    def row(image: Sample) -> list[object]:
        if (number := numbers.get(image.name)) is None:
            return [image.name, image.label, 0, "", "", "unreadable", image.label, "", *[""] * bool(likeness)]
        proposed = proposals.proposed_label(number)
        return [
            image.name,
            image.label or proposed,
            1 if image.label else round(float(proposals.confidence[number]), 3),
            clusters[number] + 1,
            ask.get(number, ""),
            "given" if image.label else "proposed" if proposed else "",
            image.label,
            drawn.get(image.name, ""),
            *([round(likeness[image.name], 4)] if likeness else []),
        ]

    ordered = sorted(images, key=lambda image: (-likeness.get(image.name, -2), natural_key(image.name)))
    return [(*SORTING_HEADER, *["likeness"] * bool(likeness)), *map(row, ordered)]


def prediction_table(predictions: Sequence[Prediction], corrections: Mapping[str, str] | None = None) -> Table:
    """With `corrections`, a last column holds the labels that the user gave."""

    def row(prediction: Prediction) -> list[object]:
        cells = [cell for label, share in prediction.top for cell in (label, round(share, 6))]
        cells += [""] * (6 - len(cells))
        doubt = "" if prediction.doubt is None else round(prediction.doubt, 6)
        return [
            prediction.file,
            *cells[:2],
            prediction.status,
            *cells[2:],
            doubt,
            prediction.reason or "; ".join(prediction.notes),
            *([corrections.get(prediction.file, "")] if corrections else []),
        ]

    header = ("file", "label", "confidence", "status", "second", "second_confidence", "third", "third_confidence")
    return [(*header, "doubt", "reason", *["given"] * bool(corrections)), *map(row, predictions)]
