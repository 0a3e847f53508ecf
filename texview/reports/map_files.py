"""Writing maps and their tables, for one image or a whole folder. The window and the command line share this."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike, check_writable, write_csv
from texview.core.tasks import heading
from texview.data.folders.dataset import Skipped
from texview.data.images.pixel_size import PixelSize
from texview.features.extraction import images_among, nothing_usable
from texview.reports.map_pictures import figure, painted
from texview.reports.pictures import write_png
from texview.segmentation.label_images import write_labels
from texview.segmentation.mapping import MapModel, MappedImage, check_window, map_file
from texview.segmentation.measures import AREA_COLUMNS, REGION_COLUMNS, ClassArea, region_rows


def write_mask(path: PathLike, mapped: MappedImage) -> None:
    write_labels(path, mapped.class_map.mask, mapped.class_map.names, mapped.image.header)


_PICTURES = {
    "map": lambda path, mapped: write_png(path, painted(mapped.image.pixels, mapped.class_map)),
    "mask": write_mask,
    "figure": lambda path, mapped: write_png(path, figure(mapped)),
}


@dataclass(frozen=True)
class MapOutputs:
    """Where each kind of result goes, if it is wanted. For a folder of images, the three pictures name folders."""

    map: PathLike | None = None
    mask: PathLike | None = None
    figure: PathLike | None = None
    areas: PathLike | None = None
    regions: PathLike | None = None

    @property
    def pictures(self) -> dict[str, Path]:
        return {kind: Path(path) for kind in _PICTURES if (path := getattr(self, kind))}


class FolderPlan(NamedTuple):
    """Each image with the files that it will give, and what was left out."""

    targets: dict[str, MapOutputs]
    outputs: MapOutputs
    skipped: list[Skipped]

    @property
    def files(self) -> list[Path]:
        tables = [Path(path) for path in (self.outputs.areas, self.outputs.regions) if path]
        return [path for outputs in self.targets.values() for path in outputs.pictures.values()] + tables


def write_pictures(mapped: MappedImage, outputs: MapOutputs) -> None:
    for kind, path in outputs.pictures.items():
        _PICTURES[kind](path, mapped)


def write_tables(maps: Iterable[MappedImage], outputs: MapOutputs, bom: bool = False) -> dict[str, list[ClassArea]]:
    """Returns each file's areas. Only one map is held at a time."""
    areas: dict[str, list[ClassArea]] = {}

    def regions() -> Iterator[Sequence[object]]:
        yield REGION_COLUMNS
        for mapped in maps:
            areas[mapped.file] = mapped.areas
            if outputs.regions:
                yield from region_rows(mapped.file, mapped.class_map, mapped.pixel_size)
            del mapped

    if outputs.regions:
        write_csv(outputs.regions, regions(), bom)
    else:
        list(regions())
    if outputs.areas:
        write_csv(
            outputs.areas, [AREA_COLUMNS, *(area.row(file) for file, found in areas.items() for area in found)], bom
        )
    return areas


def plan_folder(folder: PathLike, outputs: MapOutputs) -> FolderPlan:
    """Pictures are named after their images, in the same subfolders. Earlier results are not taken for images."""
    root, homes = Path(folder).resolve(), [path.resolve() for path in outputs.pictures.values()]
    for home in homes:
        if root == home:
            raise FileError(home, "holds the images themselves; choose another folder for the results")
    files, skipped = images_among([folder])
    inner = [home for home in homes if home.is_relative_to(root)]
    places = {file: Path(os.path.relpath(file, folder)) for file in files}
    results = tuple(f"-{kind}.png" for kind in _PICTURES)
    places = {
        file: place
        for file, place in places.items()
        if not (file.endswith(results) and any((root / place).is_relative_to(home) for home in inner))
    }
    stems = Counter(str(place.with_suffix("")).casefold() for place in places.values())
    targets = {}
    for file, place in places.items():
        name = place if stems[str(place.with_suffix("")).casefold()] > 1 else place.with_suffix("")
        targets[file] = MapOutputs(**{kind: home / f"{name}-{kind}.png" for kind, home in outputs.pictures.items()})
    plan = FolderPlan(targets, outputs, skipped)
    if clashes := {Path(file).resolve() for file in targets} & {path.resolve() for path in plan.files}:
        raise FileError(min(clashes), "cannot be written (it is one of the images)")
    if not targets:
        raise InputError(f"{folder}: found no images, other than earlier results")
    for path in filter(os.path.exists, plan.files):
        check_writable(path)
    return plan


def map_folder(
    model: MapModel,
    plan: FolderPlan,
    window: float | None = None,
    size: PixelSize | None = None,
    threads: int = 1,
    bom: bool = False,
) -> tuple[dict[str, list[ClassArea]], list[Skipped]]:
    """Map every image of a plan. Returns each one's areas, and those that could not be used."""
    check_window(model, window)
    failed: list[Skipped] = []

    def maps() -> Iterator[MappedImage]:
        for done, (file, outputs) in enumerate(plan.targets.items(), 1):
            with heading(f"Image {done:,} of {len(plan.targets):,}"):
                try:
                    mapped = replace(map_file(model, file, window, threads), given_size=size)
                except FileError as error:
                    failed.append(Skipped(file, error.reason))
                    continue
                for path in outputs.pictures.values():
                    _make_folder(path.parent)
                write_pictures(mapped, outputs)
            yield mapped
            del mapped
        if len(failed) == len(plan.targets):
            raise nothing_usable(failed)

    for home in plan.outputs.pictures.values():
        _make_folder(home)
    return write_tables(maps(), plan.outputs, bom), plan.skipped + failed


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path, f"cannot be made a folder ({error.strerror})") from error
