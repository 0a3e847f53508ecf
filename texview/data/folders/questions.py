"""What a folder raises when its classes are in doubt, or when it has none."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from texview.core.errors import FileError
from texview.core.files import PathLike
from texview.data.folders.dataset import Field, Role, Sample, Skipped
from texview.data.folders.fields import parse_roles


@dataclass(frozen=True)
class Answer:
    """One reading of a folder. Open it again with these `roles`, and with `labels` unless that is None."""

    title: str
    roles: tuple[str, ...] = ()
    labels: str | None = None

    @property
    def flags(self) -> str:
        words = ["--labels", self.labels] if self.labels else []
        words += [word for role in self.roles for word in ("--role", role)]
        return " ".join(word if re.fullmatch(r"[\w=./:-]+", word) else f'"{word}"' for word in words)


def with_role(roles: Sequence[str], name: str, role: Role) -> tuple[str, ...]:
    """The `roles` after the user gives a field a role, which it takes from any that had it."""
    given = {other: held for other, held in parse_roles(roles).items() if held != role or role == "none"}
    return tuple(f"{other}={held}" for other, held in (given | {name: role}).items())


class Question(FileError):
    """The folder can be read in several ways. The message is `question`, then the flags for each of the `answers`."""

    def __init__(
        self,
        folder: PathLike,
        question: str,
        answers: Sequence[Answer],
        fields: Sequence[Field] = (),
        examples: Sequence[Sample] = (),
    ) -> None:
        self.question, self.answers = question, tuple(answers)
        self.fields, self.examples = tuple(fields), tuple(examples)
        super().__init__(folder, f"{question} Answer with {' or '.join(answer.flags for answer in answers)}")


class Unlabelled(FileError):
    """The folder has images, but not two classes of two. `images` holds them all, with any labels that they have."""

    def __init__(
        self,
        folder: PathLike,
        cause: str,
        images: Sequence[Sample],
        fields: Sequence[Field] = (),
        examples: Sequence[Sample] = (),
        skipped: Sequence[Skipped] = (),
        sources: Sequence[Path] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self.root, self.images = Path(os.fspath(folder)), tuple(images)
        self.fields, self.examples = tuple(fields), tuple(examples)
        self.skipped, self.sources, self.notes = tuple(skipped), tuple(sources), tuple(notes)
        super().__init__(folder, cause)
