"""Results as rows of cells, with the header first, and those rows as LaTeX."""

from collections.abc import Sequence

from texview.classifiers.registry import CLASSIFIERS
from texview.core.files import PathLike, suffix_of, write_csv, write_text
from texview.evaluation.comparison import Comparison, published
from texview.evaluation.inspection import Inspection, data_map
from texview.evaluation.sweeps import Sweep
from texview.models.prediction import Prediction

Table = Sequence[Sequence[object]]

TABLE_SUFFIXES = (".csv", ".tex")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "%&#_${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " ", "\r": " "}
    | {"α": r"$\alpha$", "τ": r"$\tau$", "Δ": r"$\Delta$", "κ": r"$\kappa$", "±": r"$\pm$", "−": "$-$", "–": "--"}
)


def latex(table: Table, text_columns: int, comment: str = "") -> str:
    """A tabular, with text to the left and then numbers to the right."""
    head, *body = (" & ".join(str(cell).translate(_LATEX) for cell in row) + r" \\" for row in table)
    begin = rf"\begin{{tabular}}{{{('l' * text_columns).ljust(len(table[0]), 'r')}}}"
    lines = [*[f"% {comment}"] * bool(comment), begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"]
    return "\n".join([*lines, ""])


def comparison_table(comparison: Comparison, paper: str | None = None) -> list[list[str]]:
    """As it is shown."""
    header = ["Descriptor", "Classifier", "Accuracy, %", "Gain on LBP", "95% interval"]
    rows = [header + ([f"Published, {published()[paper]['title']}"] if paper else [])]
    for run in comparison.runs:
        low, high, gain = (f"{100 * (run.gain + side * run.margin):+.1f}".replace("-", "−") for side in (-1, 1, 0))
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
        gains, figure = (run.gain, run.gain - run.margin, run.gain + run.margin), run.published(paper)
        rows.append(
            [run.descriptor.full_title, run.classifier, run.accuracy, run.deviation, *gains, figure and figure / 100]
        )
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


def prediction_table(predictions: Sequence[Prediction]) -> Table:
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
        ]

    header = ("file", "label", "confidence", "status", "second", "second_confidence", "third", "third_confidence")
    return [(*header, "doubt", "reason"), *map(row, predictions)]
