"""Map and measure an image, or a folder of them, with a model."""

import os
from argparse import ArgumentParser, Namespace

from texview.cli.map_outputs import add_measuring, given_size, marking_in, write_and_show
from texview.cli.outputs import add_output, check_outputs, spare
from texview.cli.printing import Console
from texview.cli.projects import map_model_in

_PICTURES = ("output", "mask", "figure")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from texview train, a model from marks, or a project")
    parser.add_argument("image", metavar="IMAGE|FOLDER", help="with a folder, each FILE.png below is a folder too")
    parser.add_argument(
        "--window", type=float, metavar="PIXELS", help="the side of the areas judged (default: the training images')"
    )
    add_output(parser, "the image, tinted by class", ".png")
    add_output(parser, "each pixel's class number, or 0 where unknown", ".png", flag="--mask", required=False)
    add_measuring(parser)
    # Whether the pictures name files or folders depends on the input, so `run` has them checked.
    parser.set_defaults(map_outputs=parser.get_default("outputs"), outputs={})


def run(arguments: Namespace, console: Console) -> None:
    from dataclasses import replace

    from texview.core.workers import thread_count
    from texview.reports.map_files import MapOutputs, map_folder, plan_folder
    from texview.segmentation.mapping import map_file

    is_folder = os.path.isdir(arguments.image)
    arguments.outputs = {
        name: kinds for name, kinds in arguments.map_outputs.items() if not (is_folder and name in _PICTURES)
    }
    check_outputs(arguments)
    size = given_size(arguments, marking_in(arguments.model, arguments))
    threads, model = thread_count(arguments.jobs), map_model_in(arguments.model)
    outputs = MapOutputs(arguments.output, arguments.mask, arguments.figure, arguments.areas, arguments.regions)
    if not is_folder:
        mapped = map_file(model, arguments.image, arguments.window, threads)
        write_and_show(replace(mapped, given_size=size), outputs, console)
        return
    plan = plan_folder(arguments.image, outputs)
    spare(arguments, plan.targets)
    pictures = (path for one in plan.targets.values() for path in one.pictures.values())
    if taken := next((path for path in pictures if path.exists()), None):
        # One answer stands for all the pictures.
        check_outputs(Namespace(outputs={"taken": ()}, taken=taken, force=arguments.force))
    areas, skipped = map_folder(model, plan, arguments.window, size, threads)
    console.skipped(skipped)
    written = ", ".join(dict.fromkeys(path for path in vars(outputs).values() if path))
    console.say(f"Mapped {len(areas):,} image{'s' * (len(areas) != 1)}, and wrote {written}.")
