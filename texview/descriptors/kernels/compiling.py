"""Declaring kernels, compiling them ahead of use, and keeping the machine code on disk."""

import hashlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

import texview.descriptors
from texview.core.tasks import reporting

Function = Callable[..., Any]

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_signatures: dict[Any, tuple[Any, ...]] = {}


def kernel(signature: str | tuple[Any, ...]) -> Callable[[Function], Any]:
    """Declare serial code that Python calls, and that releases the GIL.

    `signature` holds the argument types in numba's notation, such as "f4[:, ::1], intp". It lets `compile_kernels`
    compile the function before its first call.
    """

    def declare(function: Function) -> Any:
        compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
        with suppress(RuntimeError):  # No folder is writable.
            compiled._cache = _KernelCache(function)
        arguments = f"({signature},)" if isinstance(signature, str) else signature
        _signatures[compiled] = numba.core.sigutils.normalize_signature(arguments)[0]
        return compiled

    return declare


def helper(function: Function) -> Any:
    """Declare code that only kernels call, and that allocates nothing. It is compiled into each of them."""
    return register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function)


def declared_kernels() -> dict[Any, tuple[Any, ...]]:
    """Every kernel of texview, with its argument types. Modules are searched, so no list has to be kept up."""
    for module in pkgutil.walk_packages(texview.descriptors.__path__, "texview.descriptors."):
        loader: Any = getattr(find_spec(module.name), "loader", None)
        # Others are left alone, as some need optional libraries.
        if "\n@kernel(" in (loader.get_source(module.name) or ""):
            import_module(module.name)
    return dict(_signatures)


def compile_kernels() -> None:
    """Compile every kernel for this processor and keep it on disk, or load it if it is there. Can be cancelled."""
    kernels = declared_kernels()
    for compiled, arguments in reporting("Compiling", iter(kernels.items()), len(kernels)):
        compiled.compile(arguments)


class _KernelCache(FunctionCache):
    """numba's cache raises on a damaged file, and sees edits to the kernel's own file only. This one mends both."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        # The kernel works just as well if the disk is full, or a damaged file cannot be replaced.
        with suppress(Exception):
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        digest = hashlib.sha256(b"".join(sorted(set(_ingredients(self._py_func, set()))))).hexdigest()
        return super()._index_key(sig, codegen), digest


def _ingredients(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """The source files and the constants that go into a function's machine code."""
    seen.add(function)
    with suppress(OSError):  # A frozen application has no sources, and no edits either.
        yield Path(function.__code__.co_filename).read_bytes()
    package, names = function.__module__.partition(".")[0], function.__code__.co_names
    modules = [value for value in map(function.__globals__.get, names) if inspect.ismodule(value)]
    for scope in [function.__globals__, *(vars(module) for module in modules if module.__name__.startswith(package))]:
        for name in scope.keys() & names:
            value = inspect.unwrap(scope[name])
            if inspect.isfunction(value) and value.__module__.startswith(package) and value not in seen:
                yield from _ingredients(value, seen)
            elif isinstance(value, int | float | tuple | np.generic):
                yield f"{name}={value!r}".encode()
