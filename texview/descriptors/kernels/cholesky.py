"""The factorisation that most of training's time goes into.

NumPy's takes nearly three times as long, and SciPy's holds the GIL. So SciPy's LAPACK is called through ctypes.
"""

from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_void_p

import numpy as np
from numba.extending import get_cython_function_address

_potrf = CFUNCTYPE(None, c_char_p, POINTER(c_int), c_void_p, POINTER(c_int), POINTER(c_int))(
    get_cython_function_address("scipy.linalg.cython_lapack", "dpotrf")
)


def lower_factor(symmetric: np.ndarray) -> np.ndarray:
    """Cholesky's factor, in the lower triangle only. It takes the matrix's own memory where it can."""
    factor, size, fault = np.require(symmetric.T, float, ("F", "W")), c_int(len(symmetric)), c_int()
    if size.value:
        _potrf(b"L", size, factor.ctypes.data, size, fault)
    if fault.value:
        raise np.linalg.LinAlgError("the matrix is not positive definite")
    return factor
