"""The `texview` command."""

import io
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NoReturn

from texview.cli.arguments import parse
from texview.cli.outputs import check_outputs
from texview.cli.printing import Console
from texview.core.errors import InputError
from texview.core.tasks import Task

_NO_RESULT, _INTERRUPTED = 2, 128 + signal.SIGINT
# Long enough for a write to tidy up after itself, short enough to feel like stopping.
_GRACE_SECONDS = 0.4


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = main(sys.argv[1:])
    if status == _INTERRUPTED:
        # A decomposition or a decoder may still be running, and Python would wait for it.
        os._exit(status)
    sys.exit(status)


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
            _interruptibly(Task(console.progress), arguments.command.run, arguments, console)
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
