"""The `texview` command."""

import os
import signal
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import Any, NoReturn

from texview.cli.arguments import parse
from texview.cli.outputs import check_outputs
from texview.cli.printing import Console, prepare_streams
from texview.core.errors import InputError
from texview.core.tasks import Task

_NO_RESULT, _INTERRUPTED = 2, 128 + signal.SIGINT
# Long enough for a write to tidy up after itself, short enough to feel like stopping.
_GRACE_SECONDS = 0.4


def run() -> NoReturn:
    # After Ctrl-C, Python's helper process clears up the threads' locks, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    prepare_streams()
    status = main(sys.argv[1:])
    if status == _INTERRUPTED:
        # A decomposition or a decoder may still be running, and Python would wait for it.
        os._exit(status)
    sys.exit(status)


def run_app() -> NoReturn:
    """`texview-app`, which has no console on Windows. So the window itself says what is wrong with a path."""
    from texview.gui.app import launch

    prepare_streams()
    try:
        launch(next(iter(sys.argv[1:]), None))
    except InputError as error:
        Console().note(f"texview: {error}")
    sys.exit(_NO_RESULT)


def main(words: list[str]) -> int:
    """Run a command line, and return its exit status."""
    console = Console()
    try:
        arguments = parse(words, console)
        if not arguments.command:
            from texview.gui.app import launch

            return launch(arguments.path)
        check_outputs(arguments)
        if "on_main_thread" in arguments:
            arguments.command.run(arguments, console)
        else:
            _interruptibly(Task(console.progress), _run_command, arguments, console)
    except InputError as error:
        console.note(f"texview: {error}")
        return _NO_RESULT
    except MemoryError:
        console.note("texview: out of memory; try --jobs 1, a smaller --scale or fewer images")
        return _NO_RESULT
    except KeyboardInterrupt:
        console.note("texview: cancelled")
        return _INTERRUPTED
    return 0


def _run_command(arguments: Namespace, console: Console) -> None:
    with ExitStack() as stack:
        if (address := getattr(arguments, "dask", None)) is not None:
            from texview.features.cluster import on_cluster

            stack.enter_context(on_cluster(address))
        arguments.command.run(arguments, console)


def _interruptibly(task: Task, *call: Any) -> None:
    """Work on another thread, so that this one hears Ctrl-C even in the middle of compiled code."""
    pool = ThreadPoolExecutor(1, thread_name_prefix="command")
    future = pool.submit(task.run, *call)
    try:
        # An endless wait could not be interrupted on Windows.
        while not wait([future], 0.2).done:
            pass
    except KeyboardInterrupt:
        task.cancel()
        wait([future], _GRACE_SECONDS)
        raise
    finally:
        pool.shutdown(wait=future.done())
    future.result()
