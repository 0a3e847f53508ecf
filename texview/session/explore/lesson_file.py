"""Lesson files: the words, setups and images of every step, in one file for students to open."""

from hashlib import sha256
from typing import Any

from texview.core.archive import MAX_ARRAYS, ArchiveFormat, StoredArrays
from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import reporting
from texview.session.explore.files import (
    picture_arrays,
    setup_fields,
    stored_class_images,
    stored_picture,
    stored_setup,
)
from texview.session.explore.lessons import WORDS, Lesson, Step, lesson_of, read_toml_lesson, texts
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene

FORMAT = ArchiveFormat("lesson", version=1, max_bytes=2**30)


def save_lesson(lesson: Lesson, path: PathLike) -> None:
    """An image that several steps show is stored once. Raises FileError."""
    pictures: dict[str, Picture] = {}

    def key_of(picture: Picture | None) -> str | None:
        if picture is None:
            return None
        digest = sha256(ascii((picture.name, picture.pixels.shape)).encode())
        for array in picture_arrays({"": picture}).values():
            digest.update(array.tobytes())
        pictures[key := digest.hexdigest()[:16]] = picture
        return key

    classes: dict[str, Any] = {}
    arrays: dict[str, Any] = {}

    def classes_key(scene: Scene) -> str | None:
        if (held := scene.class_images) is None:
            return None
        key = sha256(ascii(held.fields).encode() + held.values.tobytes()).hexdigest()[:16]
        classes[key], arrays[key] = held.fields, held.values
        return key

    steps = []
    for step in reporting("Saving the lesson", iter(lesson.steps), len(lesson.steps)):
        scene = step.scene()
        words = {"title": step.title, "text": step.text, "question": step.question, "answer": step.answer}
        images = {"image": key_of(scene.picture), "image_b": key_of(scene.picture_b), "classes": classes_key(scene)}
        steps.append({**words, **images, **setup_fields(scene.setup), "demo": step.demo})
    arrays |= picture_arrays(pictures)
    names = {key: picture.name for key, picture in pictures.items()}
    if len(arrays) > MAX_ARRAYS:
        raise FileError(path, f"a lesson may hold {MAX_ARRAYS} images and masks, and this one has {len(arrays)}")
    header = {"title": lesson.title, "summary": lesson.summary, "steps": steps, "names": names, "classes": classes}
    FORMAT.write(path, header, arrays)


def load_lesson(path: PathLike) -> Lesson:
    """A lesson file, or a lesson in TOML. Raises FileError for any fault, such as a plug-in that is not loaded."""
    return read_toml_lesson(path) if str(path).lower().endswith(".toml") else FORMAT.read(path, _lesson)


def _lesson(header: dict[str, Any], arrays: StoredArrays) -> Lesson:
    pictures = {key: stored_picture(arrays, key, name) for key, name in header["names"].items()}
    classes = {key: stored_class_images(fields, arrays[key]) for key, fields in header.get("classes", {}).items()}

    def step(fields: dict[str, Any]) -> Step:
        picture_b = None if fields["image_b"] is None else pictures[fields["image_b"]]
        scene = Scene(stored_setup(fields), pictures[fields["image"]], picture_b, classes.get(fields.get("classes")))
        return Step(**texts(fields, *WORDS), demo=bool(fields["demo"]), captured=scene)

    return lesson_of(header, header["steps"], step)
