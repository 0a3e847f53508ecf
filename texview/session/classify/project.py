"""The Classify tab's state as the contents of a project, and back."""

import base64
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.data.folders.edits import Edits
from texview.evaluation.options import Options
from texview.models.file import load_model, save_model
from texview.models.model import Model
from texview.session.classify import records
from texview.session.classify.fingerprints import Fingerprint, Fingerprints, Moves, find_moves, fingerprint
from texview.session.classify.folder import Data, Folder, open_folder
from texview.session.classify.records import Record
from texview.session.classify.results import Result
from texview.session.classify.state import LabelFile, State
from texview.session.projects.file import Arrays, read_part
from texview.session.projects.packing import pack_file, pack_json, packed_once, unpack_file, unpack_json
from texview.session.projects.paths import Moved, Paths
from texview.session.sorting import Answers

_MOST_NEIGHBOURS = 200

_packed_model = packed_once(lambda model: pack_file(partial(save_model, model)))
_packed_predictions = packed_once(lambda rows, paths: pack_json(records.predictions_record(rows, paths)))
_packed_check = packed_once(lambda check: pack_json(records.check_record(check)))
_packed_score = packed_once(lambda score: pack_json(records.score_record(score)))


def title(state: State) -> str:
    return state.title


def work(state: State) -> tuple[object, ...]:
    return state.work


def record(state: State, paths: Paths) -> tuple[dict[str, Any], Arrays]:
    folder = state.folder and _folder_record(state, state.folder, paths)
    paths = replace(paths, root=state.folder.root if state.folder else None)
    result, label_file = state.result, state.label_file
    header = {
        "folder": folder,
        "data": state.data and _data_record(state.data),
        "options": records.options_record(state.options, paths),
        "label_file": label_file and {"path": paths.stored(label_file.path), "edits": label_file.edits.to_json()},
        "result": result
        and {
            "key": result.key,
            "stress": result.stress and records.stress_record(result.stress),
            "data": _data_record(result.data),
            "options": records.options_record(result.options, paths),
        },
        "tables": [records.table_record(table, paths) for table in state.tables],
        "sweep": state.sweep and records.sweep_record(state.sweep),
        "model_file": paths.stored(state.model_file) if state.model_file else None,
        "answers": state.answers.record(paths),
        "view": dict(state.view),
    }
    arrays: dict[str, np.ndarray] = {}
    if state.check:
        arrays["check"] = _packed_check(state.check)
    if result:
        arrays["score"] = _packed_score(result.score)
    if state.model:
        arrays["model"] = _packed_model(state.model)
    if state.predictions:
        arrays["predictions"] = _packed_predictions(state.predictions, paths)
    return header, arrays


def from_record(header: Record, arrays: Arrays, paths: Paths) -> State:
    """This lists the folder again, so it takes as long as opening that does."""
    state, moves, paths = _with_folder(header, paths)
    label_file, result = header["label_file"], header["result"]
    if "check" in arrays and state.folder:
        state = replace(state, check=records.check_from(unpack_json(arrays["check"]), state.folder.root))
    if result and state.folder:
        data = _data_from(result["data"], state.folder, moves)
        score, options = (
            records.score_from(unpack_json(arrays["score"])),
            records.options_from(result["options"], paths),
        )
        stress = result["stress"] and records.stress_from(result["stress"])
        state = replace(state, result=Result(score, data, str(result["key"]), options, stress=stress))
    if label_file:
        edits = moves.of(Edits.from_json(label_file["edits"]))
        state = replace(state, label_file=LabelFile(paths.likely(label_file["path"]), edits))
    return replace(
        state,
        tables=tuple(records.table_from(table, paths) for table in header["tables"]),
        sweep=header["sweep"] and records.sweep_from(header["sweep"]),
        model=_model_from(arrays) if "model" in arrays else None,
        model_file=paths.likely(header["model_file"]) if header["model_file"] else "",
        predictions=records.predictions_from(unpack_json(arrays["predictions"]), paths)
        if "predictions" in arrays
        else (),
        answers=Answers.from_record(header.get("answers"), paths).moved(moves),
        view={name: value for name, value in header["view"].items() if isinstance(value, str | int)},
    )


def project_data(path: PathLike) -> tuple[Data, Options]:
    """A project's folder with its edits, and its options."""

    def read(header: Record, _: Arrays, paths: Paths) -> tuple[Data, Options]:
        state = _with_folder(header, paths)[0]
        if not state.data:
            raise InputError("the project has no folder of images")
        return state.data, state.options

    return read_part(path, "classify", read)


def project_model(path: PathLike) -> Model:
    """A project's model. Its images need not be at hand."""

    def read(_: Record, arrays: Arrays, __: Paths) -> Model:
        if "model" not in arrays:
            raise InputError("the project has no model yet; train one on its Apply page, or with texview train")
        return _model_from(arrays)

    return read_part(path, "classify", read)


def _model_from(arrays: Arrays) -> Model:
    return unpack_file(arrays["model"], load_model, "model")


def _data_record(data: Data) -> Record:
    masks = {name: base64.b64encode(png).decode() for name, png in data.masks.items()}
    return {"edits": data.edits.to_json(), "masks": masks}


def _data_from(stored: Record, folder: Folder, moves: Moves) -> Data:
    masks = {name: base64.b64decode(png) for name, png in stored["masks"].items()}
    return Data(folder, Edits.from_json(stored["edits"]), masks).moved(folder, moves)


def _folder_record(state: State, folder: Folder, paths: Paths) -> Record:
    touched = (data.touched for data in (state.data, state.result and state.result.data) if data)
    marks = folder.fingerprints.of(sorted(set(folder.witnesses).union(state.answers.names, *touched)))
    return {"path": paths.stored(folder.root), "witnesses": folder.witnesses, "fingerprints": marks}


def _with_folder(header: Record, paths: Paths) -> tuple[State, Moves, Paths]:
    if not (stored := header["folder"]):
        return State(options=records.options_from(header["options"], paths)), Moves(), paths
    marks = {name: (int(size), str(digest)) for name, (size, digest) in stored["fingerprints"].items()}
    paths = replace(paths, root=_root(stored, marks, paths))
    options = records.options_from(header["options"], paths)
    assert paths.root
    folder = open_folder(paths.root, options.reading)
    moves = find_moves(marks, stored["witnesses"], folder.images)
    # What is away for now may yet come back under another name.
    away = {name: mark for name, mark in marks.items() if name not in folder.images and name not in moves.images}
    folder = replace(folder, fingerprints=Fingerprints(folder.root, away))
    return State(_data_from(header["data"], folder, moves), options), moves, paths


def _root(stored: Record, marks: Mapping[str, Fingerprint], paths: Paths) -> Path:
    """A folder that is not where it was is known by its images, if it is near the project or its old place."""
    if paths.hint:
        return paths.hint
    if (expected := Path(paths.likely(stored["path"]))).is_dir():
        return expected
    known = [(name, marks[name]) for name in stored["witnesses"] if name in marks]
    for folder in (paths.base, *_folders_in(paths.base), *_folders_in(expected.parent)):
        if 2 * sum(fingerprint(folder / name) == mark for name, mark in known) > len(known):
            return folder
    raise Moved(stored["path"])


def _folders_in(parent: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(parent) as entries:
        yield from islice((Path(entry.path) for entry in entries if entry.is_dir()), _MOST_NEIGHBOURS)
