"""Keeping Python's garbage collector from holding up a drag."""

import gc
import sys

_MANY_MODULES = 50
_modules_at_last_freeze = 0


def skip_loaded_libraries() -> None:
    """A full collection walks all of numba's and scikit-learn's objects, which takes 0.1 s and frees none of them."""
    global _modules_at_last_freeze
    if len(sys.modules) > _modules_at_last_freeze + _MANY_MODULES:
        _modules_at_last_freeze = len(sys.modules)
        gc.freeze()
