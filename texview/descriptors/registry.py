"""Finding descriptors by name: texview's own, and plug-ins. Only the user, or an installed package, brings in code."""

import copyreg
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from hashlib import sha256
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from texview.core.errors import FileError, InputError, PluginError
from texview.core.files import PathLike
from texview.descriptors.base import DEFINED, BaseDescriptor
from texview.descriptors.joined import Joined, parts_of

ENTRY_POINT_GROUP = "texview.descriptors"
# In the order that they are offered. The first is the default.
_MODULES = tuple(
    f"texview.descriptors.{name}"
    for name in ("fusion.descriptor", "catex", "diffusion", "lbp", "glcm", "gabor", "dinov2.descriptor")
)
_plugin_files: dict[str, Path] = {}


class MissingPlugin(InputError):
    """A file names a descriptor, or a version of one, that is not loaded."""


@cache
def built_in_names() -> tuple[str, ...]:
    for module in _MODULES:
        import_module(module)
    kinds = (kind for module in _MODULES for kind in DEFINED.values() if kind.__module__ == module)
    return tuple(dict.fromkeys(kind.name for kind in kinds))


@cache
def load_entry_points() -> tuple[PluginError, ...]:
    """Load the installed plug-ins, once. Returns the faults of those that could not be loaded."""
    from importlib.metadata import entry_points

    built_in_names()
    faults = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            with _all_or_none(entry.name):
                # So that a fault's line is the plug-in's, and never importlib's.
                __import__(entry.module)
                named = entry.load()
                members = vars(named).values() if isinstance(named, ModuleType) else [named]
                _checked(kind for kind in DEFINED.values() if any(kind is member for member in members))
        except PluginError as error:
            faults.append(error)
    return tuple(faults)


def descriptors() -> dict[str, type[BaseDescriptor]]:
    """The newest version of each, by name: texview's own, and then plug-ins."""
    names = built_in_names()
    load_entry_points()
    newest = {name: kind for (name, _), kind in sorted(DEFINED.items()) if not inspect.isabstract(kind)}
    return {name: newest[name] for name in (*names, *newest)}


def load_plugin(path: PathLike) -> list[type[BaseDescriptor]]:
    """Run a Python file, and register the descriptors that it defines. Load only files that you trust.

    Parameters
    ----------
    path : str or path
        Loading it again replaces what it defined before.

    Returns
    -------
    list of BaseDescriptor subclasses
    """
    built_in_names()
    file, before = Path(path).resolve(), dict(DEFINED)
    try:
        source = file.read_bytes()
    except OSError as error:
        raise FileError(path, error) from error
    module = ModuleType(f"texview_plugin_{sha256(bytes(file)).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    with _all_or_none(str(path)):
        for key in [key for key, kind in before.items() if kind.__module__ == module.__name__]:
            del DEFINED[key]
        with _importing_from(file.parent) as helpers:
            # Not an import, whose cached bytecode would miss an edit made within the same second.
            exec(compile(source, file, "exec"), vars(module))
        found = _checked(kind for key, kind in DEFINED.items() if before.get(key) is not kind)
    for kind in found:
        if helpers:
            kind.source_digest = f"{kind.source_digest} {sha256(b''.join(map(Path.read_bytes, helpers))).hexdigest()}"
        copyreg.pickle(kind, partial(_reduced, file))
    _plugin_files.update({kind.name: Path(path) for kind in found})
    return found


@contextmanager
def _all_or_none(plugin: str) -> Iterator[None]:
    """After a fault inside, the registry is as it was."""
    before = dict(DEFINED)
    try:
        yield
    except (Exception, SystemExit) as error:
        DEFINED.clear()
        DEFINED.update(before)
        raise PluginError(plugin, error) from error


def _checked(kinds: Iterable[type[BaseDescriptor]]) -> list[type[BaseDescriptor]]:
    found = [kind for kind in kinds if not inspect.isabstract(kind)]
    if not found:
        raise InputError("it defines no subclass of texview.BaseDescriptor with a name, a version and describe")
    for kind in found:
        kind().checked()
    return found


@contextmanager
def _importing_from(folder: Path) -> Iterator[list[Path]]:
    """Inside, the folder's files can be imported. The list is filled with those that were.

    They are then forgotten, so that the next load sees an edit, or another folder's file of the same name.
    """
    known, files = set(sys.modules), list[Path]()
    sys.path.append(str(folder))
    invalidate_caches()
    try:
        yield files
    finally:
        sys.path.remove(str(folder))
        for name in sorted(set(sys.modules) - known):
            if (file := folder / f"{name}.py") == Path(getattr(sys.modules[name], "__file__", None) or "").resolve():
                files.append(file)
                del sys.modules[name]


def _reduced(file: Path, descriptor: BaseDescriptor) -> Any:
    """Another process, such as a worker of GridSearchCV, cannot import a plug-in's file, so it is told to load it."""
    return _revived, (file, descriptor.name, descriptor.version, descriptor.source_digest), vars(descriptor)


def _revived(file: Path, name: str, version: int, digest: str | None) -> BaseDescriptor:
    def is_loaded() -> bool:
        return (name, version) in DEFINED and DEFINED[name, version].source_digest == digest

    if not is_loaded():
        load_plugin(file)
    if not is_loaded():
        raise PluginError(name, f"{file} has changed since it was loaded; load it again")
    return object.__new__(DEFINED[name, version])


def plugin_files(descriptor: BaseDescriptor | None = None) -> list[Path]:
    """The files that this descriptor's plug-ins came from; without one, all that were loaded."""
    names = [part.name for part in parts_of(descriptor)] if descriptor else _plugin_files
    return list(dict.fromkeys(_plugin_files[name] for name in names if name in _plugin_files))


def descriptor_named(name: str | None = None, **settings: Any) -> BaseDescriptor:
    """Make a descriptor from its name.

    Parameters
    ----------
    name : str, default "fusion"
        Any that `texview evaluate --help` lists, a plug-in's, or several joined as in "fusion+dinov2".
    **settings
        Values for its parameters. Those that belong to another descriptor are passed over.

    Returns
    -------
    BaseDescriptor
    """
    known = descriptors()
    names = (name or next(iter(known))).split("+")
    for part in names:
        if part not in known:
            raise InputError(f"descriptor must be one of {', '.join(known)}, or two joined by +, not {part!r}")
    if len(set(names)) < len(names):
        raise InputError(f"{name} joins a descriptor to itself")
    parts = [known[part]() for part in names]
    for setting in settings:
        if not any(setting in kind().parameters for kind in known.values()):
            raise InputError(f"no descriptor has a parameter called {setting}")
    return (parts[0] if len(parts) == 1 else Joined(*parts)).changed(**settings)


def descriptor_from_record(record: Mapping[str, Any]) -> BaseDescriptor:
    """The descriptor that `record()` stored, at the version that it had then."""
    if "parts" in record:
        return Joined(*map(descriptor_from_record, record["parts"]))
    name, version, known = str(record["name"])[:64], record["version"], descriptors()
    if name not in known:
        raise MissingPlugin(f"it needs the plug-in “{name}”: load that with --plugin FILE.py, or File ▸ Load plug-in")
    if (kind := DEFINED.get((name, version))) is None:
        if name in built_in_names():
            raise InputError(f"saved by a newer texview ({name} version {version}); upgrade to open it")
        raise MissingPlugin(f"it needs version {version} of the plug-in “{name}”, not version {known[name].version}")
    descriptor = kind()
    if unknown := record["settings"].keys() - descriptor.parameters.keys():
        raise InputError(f"it sets {unknown.pop()!r:.40}, which version {version} of “{name}” does not have")
    return descriptor.changed(**record["settings"])
