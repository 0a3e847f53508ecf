"""A project in place of FOLDER or MODEL. Nothing heavy is loaded unless one is given."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from texview.core.files import PathLike
from texview.descriptors.joined import parts_of
from texview.features.color import own_settings
from texview.session.projects.file import is_project

if TYPE_CHECKING:
    from texview.data.folders.dataset import Dataset
    from texview.evaluation.options import Options
    from texview.models.model import Model
    from texview.segmentation.mapping import MapModel


def project_defaults(arguments: Namespace) -> dict[str, Any]:
    """The project's settings as the defaults of a command's flags, so that any flag that is given still wins."""
    if not ("roles" in arguments and is_project(arguments.folder)):
        return {}
    from texview.session.classify.project import project_data
    from texview.session.classify.records import PLAIN_OPTIONS

    data, options = project_data(arguments.folder)
    defaults = {name: getattr(options, name) for name in (*PLAIN_OPTIONS, "labels", "region")}
    defaults |= {"roles": list(options.roles), "project": (data, options.reading)}
    if arguments.descriptor or "descriptors" in arguments:
        return defaults | {"classifier": None}
    for part in parts_of(options.descriptor):
        for name, value in own_settings(part).items():
            if value != part.parameters[name].default:
                defaults[part.flag(name)] = part.parameters[name].text(value)
    return defaults | {"descriptor": options.descriptor.name}


def project_dataset(arguments: Namespace, options: "Options") -> "Dataset":
    """The project's folder with its edits and masks, which the results then mention."""
    from dataclasses import replace

    from texview.session.classify.folder import open_folder

    data, reading = arguments.project
    if options.reading != reading:
        data = replace(data, folder=open_folder(data.folder.root, options.reading))
    dataset: Dataset = data.masked_dataset()
    note = f"The project has edits or masks for {len(data.touched):,} of the images, and they were used."
    return replace(dataset, notes=(*dataset.notes, *[note] * bool(data.touched)))


def model_in(path: PathLike) -> "Model":
    """From a model file or a project."""
    from texview.models.file import load_model
    from texview.session.classify.project import project_model

    return project_model(path) if is_project(path) else load_model(path)


def map_model_in(path: PathLike) -> "MapModel":
    """As `model_in`, but a model from marks will do too, and so will a project that has the marks."""
    from texview.segmentation.mapping import load_map_model
    from texview.session.projects.file import load_project, tab_of
    from texview.session.segment.mapper import Mapper

    if not is_project(path):
        return load_map_model(path)
    return model_in(path) if tab_of(path) == "classify" else Mapper().named_model(load_project(path).state)
