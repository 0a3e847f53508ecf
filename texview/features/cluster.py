"""Describing images on a Dask cluster.

Files, masks and the cache stay on this computer. Workers are sent prepared pixels and the source of any plug-in file,
so they need to see no folder of the user's.
"""

import json
import logging
import os
import pkgutil
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

import texview
from texview.core.errors import InputError, PluginError
from texview.core.limits import JOBS
from texview.core.tasks import checkpoint
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.dinov2 import weights
from texview.descriptors.registry import descriptor_from_record, load_plugin, plugin_files

_WAIT_SECONDS = 10
# While a worker's thread describes one image, the next is read and sent.
_IMAGES_FOR_EACH_THREAD = 2


class ClusterError(InputError):
    """A fault of the cluster's. It ends the run, since it is no image's fault."""

    def __init__(self, address: str, cause: object) -> None:
        super().__init__(f"the Dask cluster at {address} {' '.join(str(cause).split())}")


class _Order(NamedTuple):
    """All that a worker needs to make the same descriptor. `plugins` holds each file's path and source."""

    record: str
    cache_key: str | None
    plugins: tuple[tuple[str, bytes], ...]
    weights_folder: str | None


class _NotReady(Exception):
    """A worker cannot make the descriptor."""


class _Cluster:
    def __init__(self, address: str, client: Any) -> None:
        self._address, self._client = address, client
        self._orders: dict[BaseDescriptor, _Order] = {}
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError as error:
            raise ClusterError(address, "has no workers") from error
        versions = client.run(pkgutil.resolve_name, "texview:__version__", on_error="return")
        for worker, version in versions.items():
            if version != texview.__version__:
                found = "no texview" if isinstance(version, Exception) else f"texview {version}"
                raise ClusterError(
                    address, f"needs texview {texview.__version__} on every worker; {worker} has {found}"
                )
        self.threads = sum(client.nthreads().values())

    def order_for(self, descriptor: BaseDescriptor) -> _Order:
        if descriptor not in self._orders:
            plugins = tuple((str(file.resolve()), file.read_bytes()) for file in plugin_files(descriptor))
            record, folder = json.dumps(descriptor.record()), weights.named_folder()
            self._orders[descriptor] = _Order(record, descriptor.cache_key(), plugins, folder)
        return self._orders[descriptor]

    def features_of(self, descriptor: BaseDescriptor, image: np.ndarray) -> np.ndarray:
        # As one callable, since Dask would search plain arguments for tasks.
        work = _Work(self.order_for(descriptor), image)
        try:
            future = self._client.submit(work, key=f"texview-{uuid4()}")
            while True:
                checkpoint()
                try:
                    return np.asarray(future.result(timeout=1))
                except TimeoutError:
                    if future.status == "error":
                        raise
        except (InputError, MemoryError):
            raise
        except CancelledError as error:
            raise ClusterError(self._address, "stopped answering, or cancelled the work") from error
        except Exception as error:  # Dask raises many kinds, as for a killed worker.
            raise ClusterError(self._address, f"could not describe an image: {str(error) or repr(error)}") from error


_active: _Cluster | None = None


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Inside, features are extracted by the Dask cluster whose scheduler has this address."""
    global _active
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise InputError('a cluster needs Dask; in texview\'s folder, run: pip install ".[dask]"') from error
    # Dask logs, with tracebacks, what it also raises.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        # A client that is refused its address never closes.
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise InputError(f"{address} is not the address of a Dask scheduler, as in tcp://HOST:8786") from error
    try:
        client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ClusterError(address, "does not answer") from error
    except (TypeError, RuntimeError) as error:
        raise ClusterError(address, f"cannot be used: {error}") from error
    with client, warnings.catch_warnings():
        # Its advice against sending large arrays is for programmers.
        warnings.filterwarnings("ignore", category=UserWarning, module="distributed")
        _active = _Cluster(address, client)
        try:
            yield
        finally:
            _active = None


def features_of(descriptor: BaseDescriptor, image: np.ndarray, threads: int) -> np.ndarray:
    """`descriptor.features_of`, on the cluster if one is in use."""
    return _active.features_of(descriptor, image) if _active else descriptor.features_of(image, threads)


def feeding_jobs(jobs: int | None) -> int | None:
    """How many images to have in hand at once. By default, enough to keep a cluster busy."""
    return min(_IMAGES_FOR_EACH_THREAD * _active.threads, int(JOBS.high)) if _active and jobs is None else jobs


# The rest runs on the workers.

_making = threading.Lock()


class _Work:
    def __init__(self, order: _Order, image: np.ndarray) -> None:
        self.order, self.image = order, image

    def __call__(self) -> np.ndarray:
        try:
            with _making:
                descriptor = _descriptor(self.order)
        except InputError as error:
            raise _NotReady(f"on a worker, {error}") from None
        return descriptor.features_of(self.image)


@lru_cache(16)
def _descriptor(order: _Order) -> BaseDescriptor:
    with tempfile.TemporaryDirectory() as folder:
        for path, source in order.plugins:
            file = Path(path)
            # Where the worker sees the file itself, the plug-in also finds what lies beside it.
            if not (os.path.isfile(file) and file.read_bytes() == source):
                (file := Path(folder, file.name)).write_bytes(source)
            load_plugin(file)
    descriptor = descriptor_from_record(json.loads(order.record))
    if order.weights_folder and os.path.exists(order.weights_folder):
        weights.use_folder(order.weights_folder)
    # Nobody is there to ask.
    weights.may_download = lambda: False
    descriptor.prepare()
    if descriptor.cache_key() != order.cache_key:
        raise PluginError(descriptor.name, "its code or its files differ from those on this computer")
    return descriptor
