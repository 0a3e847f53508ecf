"""What the commands that learn from a labelled folder share. It is loaded only when one of them runs."""

from argparse import Namespace

from texview.cli.flags import options_from
from texview.cli.outputs import spare
from texview.cli.printing import Console
from texview.cli.projects import project_dataset
from texview.data.folders.dataset import Dataset
from texview.data.folders.files import files_of
from texview.data.folders.reading import open_dataset
from texview.evaluation.check import check_study
from texview.evaluation.evaluation import Evaluation, evaluate
from texview.evaluation.options import Options
from texview.evaluation.study import Study, load_study


def opened(arguments: Namespace, options: Options) -> Dataset:
    if "project" in arguments:
        dataset = project_dataset(arguments, options)
    else:
        dataset = open_dataset(arguments.folder, *options.reading)
    spare(arguments, files_of(dataset))
    return dataset


def studied(arguments: Namespace, console: Console) -> Study:
    options = options_from(arguments, console)
    return load_study(opened(arguments, options), options)


def evaluated(arguments: Namespace, console: Console, with_plain: bool = True) -> Evaluation:
    evaluation = evaluate(studied(arguments, console), with_plain)
    console.skipped(evaluation.skipped)
    for finding in check_study(evaluation.study):
        if finding.kind != "skipped":
            console.note(f"{finding.message} (texview check has the details)")
    return evaluation
