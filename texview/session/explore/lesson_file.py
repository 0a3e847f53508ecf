"""Lesson files: the words, setups and images of every step, in one file for students to open."""

from hashlib import sha256
from typing import Any

from texview.core.archive import MAX_ARRAYS, ArchiveFormat, StoredArrays
from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.core.tasks import reporting
from texview.session.explore.files import picture_arrays, setup_fields, stored_picture, stored_setup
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

    steps = []
    for step in reporting("Saving the lesson", iter(lesson.steps), len(lesson.steps)):
        scene = step.scene()
        words = {"title": step.title, "text": step.text, "question": step.question, "answer": step.answer}
        images = {"image": key_of(scene.picture), "image_b": key_of(scene.picture_b)}
        steps.append({**words, **images, **setup_fields(scene.setup), "demo": step.demo})
    arrays, names = picture_arrays(pictures), {key: picture.name for key, picture in pictures.items()}
    if len(arrays) > MAX_ARRAYS:
        raise FileError(path, f"a lesson may hold {MAX_ARRAYS} images and masks, and this one has {len(arrays)}")
    FORMAT.write(path, {"title": lesson.title, "summary": lesson.summary, "steps": steps, "names": names}, arrays)


def load_lesson(path: PathLike) -> Lesson:
    """A lesson file, or a lesson in TOML. Raises FileError for any fault, such as a plug-in that is not loaded."""
    return read_toml_lesson(path) if str(path).lower().endswith(".toml") else FORMAT.read(path, _lesson)


def _lesson(header: dict[str, Any], arrays: StoredArrays) -> Lesson:
    pictures = {key: stored_picture(arrays, key, name) for key, name in header["names"].items()}

    def step(fields: dict[str, Any]) -> Step:
        picture_b = None if fields["image_b"] is None else pictures[fields["image_b"]]
        scene = Scene(stored_setup(fields), pictures[fields["image"]], picture_b)
        return Step(**texts(fields, *WORDS), demo=bool(fields["demo"]), captured=scene)

    return lesson_of(header, header["steps"], step)
