"""Giving every field of a folder its role: the user's choice, or else what the structure proposes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import checkpoint
from texview.data.folders.columns import Tables, column_fields, read_tables
from texview.data.folders.dataset import Field, Role, Sample
from texview.data.folders.fields import FieldValues, folder_fields, folders_of, leading_words, name_fields, parts_of
from texview.data.folders.masks import MARKER_FIELD, Masks, find_masks, is_mask_word
from texview.data.folders.matching import ImageIndex, has_image_suffix
from texview.data.folders.proposal import Proposal, from_folders, from_layout, from_names, from_tables, without_mixtures
from texview.data.folders.questions import Answer, Question
from texview.data.folders.scan import Contents
from texview.data.folders.shapes import is_device_folder
from texview.data.folders.sides import is_split, propose_split, side_words
from texview.data.folders.text import quoted, stem_of

_EXAMPLES = 4


@dataclass
class Survey:
    """A folder's images other than its masks, with their fields.

    `masks` holds an image's mask, and `layout` what the folders and names alone propose as the class.
    """

    contents: Contents
    wrapper: str
    names: list[str]
    parts: list[list[str]]
    fields: list[FieldValues]
    masks: dict[str, str]
    spare_masks: list[str]
    tables: Tables = attribute(default_factory=Tables)
    layout: Proposal = attribute(default_factory=Proposal)

    def having(self, role: Role) -> list[FieldValues]:
        return [field for field in self.fields if field.role == role]

    def shown(self, images: Sequence[int]) -> tuple[Field, ...]:
        """The fields as the user sees them, with their values for these images."""
        return tuple(
            Field(field.name, field.title, field.role, len(field.counts), tuple(field.values[i] for i in images))
            for field in sorted(self.fields, key=lambda field: field.kind == "name")
            if field.counts
        )

    def example_images(self, labels: Sequence[str] = ()) -> Sequence[int]:
        labelled = [image for image, label in enumerate(labels) if label]
        images = labelled or range(len(self.names))
        # One from each quarter, each a little further in, so that they differ in more than their folder.
        step = max(1, len(images) // _EXAMPLES)
        return [images[n * step + n * (step // 5 + 1) % step] for n in range(min(_EXAMPLES, len(images)))]

    def question(self, text: str, answers: Sequence[Answer]) -> Question:
        listed = set().union(*(table.rows for table in self.tables.used))
        images = self.example_images([name if name in listed else "" for name in self.names])
        examples = [Sample(self.contents.path(self.names[image]), self.names[image], "") for image in images]
        return Question(self.contents.root, text, answers, self.shown(images), examples)


def read_fields(contents: Contents, labels: PathLike | None, given: Mapping[str, Role]) -> Survey:
    """Cut the images into fields, and give the class, the split and the masks their roles. May raise Question."""
    wrapper, folders = folders_of(contents.images)
    masks = find_masks(contents.images, folders, contents.path, given)
    kept = [image for image in range(len(folders)) if image not in masks.markers]
    names = [contents.images[image] for image in kept]
    levels = folder_fields([folders[image] for image in kept], max(map(len, folders)))
    parts = list(map(parts_of, names))
    name_parts, words = name_fields(parts), leading_words(parts)
    of_image = {contents.images[image]: contents.images[mask] for image, mask in masks.of_image.items()}
    spare = [contents.images[mask] for mask in sorted(masks.markers.keys() - masks.of_image.values())]
    survey = Survey(contents, wrapper, names, parts, [*levels, *name_parts], of_image, spare)
    _add_mask_field(survey, masks, kept)
    checkpoint()

    def free(fields: Sequence[FieldValues]) -> list[FieldValues]:
        return [field for field in fields if given.get(field.name) is None and not is_split(field)]

    split = propose_split([*levels, *name_parts], given)
    by_folder = from_folders(free(levels), side_words(split[0]) if split else [""] * len(names))
    stems = list(map(stem_of, names))
    if by_folder.is_sure:
        by_folder.labels = without_mixtures(by_folder.fields[0], by_folder.labels, stems)
    by_name = from_names(free(name_parts), words, stems)
    survey.layout = from_layout(by_folder, by_name)
    if words.name in given or words in survey.layout.fields:
        survey.fields.append(words)
    survey.tables = read_tables(contents, ImageIndex(names), labels, by_folder.labels, by_name.is_sure)
    columns = column_fields(survey.tables.used, names)
    survey.fields += columns
    for column in free(columns):
        if is_mask_word(column.name) and all(map(has_image_suffix, column.counts)) and column.counts:
            column.role = "mask"
    _give_roles(survey, given)
    if masks.doubtful and not columns:
        level, marker = "name1" if masks.level is None else f"folder{masks.level + 1}", min(masks.markers.values())
        answers = [Answer("They are masks", (f"{level}=mask",)), Answer("They are a class", (f"{level}=class",))]
        raise survey.question(f"Are the “{marker}” images masks of the others, or a class?", answers)
    if not survey.having("class"):
        _propose_class(survey, from_tables(free(columns), survey.tables, survey.layout))
    if not (survey.having("class") or columns or survey.layout.hint):
        # One folder beside loose images is the first class of a folder that is being sorted.
        for top in free(levels[:1]):
            if len(top.counts) == 1 and top.counts.total() < len(names) and top.role == "none":
                top.role = "none" if is_device_folder(min(top.counts)) else "class"
    return survey


def _add_mask_field(survey: Survey, masks: Masks, kept: Sequence[int]) -> None:
    """The level of folders that tells images from masks gets the role. If there is none, a field is made."""
    if not masks.markers:
        return
    if masks.level is not None and len((level := survey.fields[masks.level]).counts) == 1:
        level.role = "mask"
    else:
        markers = [masks.markers.get(masks.of_image.get(image, -1), "") for image in kept]
        survey.fields.append(FieldValues(MARKER_FIELD, "Twin", "name", markers, "mask"))


def _give_roles(survey: Survey, given: Mapping[str, Role]) -> None:
    known = {field.name: field for field in survey.fields}
    for name, role in given.items():
        if name not in known and not (role == "mask" and survey.masks):
            fields = ", ".join(field.shown() for field in survey.fields[:20] if field.counts)
            raise FileError(survey.contents.root, f"has no field “{name}”. Its fields are {fields}")
        if role == "mask" and not survey.masks and known[name].kind != "column":
            raise FileError(survey.contents.root, f"no value of {known[name].shown()} marks masks of other images")
        if name in known:
            known[name].role = role
    for field in propose_split([field for field in survey.fields if field.role != "mask"], given):
        field.role = "split"


def _propose_class(survey: Survey, proposal: Proposal) -> None:
    if proposal.is_sure:
        proposal.fields[0].role = "class"
    elif proposal.fields:
        tables = any(field.kind == "column" for field in proposal.fields)
        about = f"The images are named in {quoted(dict.fromkeys(t.name for t in survey.tables.used))}. " * tables
        choices = " or ".join(field.shown() for field in proposal.fields)
        raise survey.question(f"{about}Is the class {choices}?", proposal.answers)
