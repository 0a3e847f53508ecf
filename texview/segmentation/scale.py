"""Telling broad textures from particles, so that one set of defaults serves both."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import label

from texview.segmentation.spreading import Sheet, blurred_planes

_BLUR = 1.5
# Of a broad class's cells and marks, this share keeps its class under the blur.
_BROAD = 0.75
# Among particles, or in many patches, a class must keep this much.
_CLEARLY_BROAD = 0.95
_FEW_PATCHES = 3.5


def broad_classes(shares: Sequence[np.ndarray], sheets: Sequence[Sheet]) -> np.ndarray:
    """Which classes form broad areas, in a map's (classes, rows, columns) shares for each sheet."""
    count = len(shares[0])
    kept, found = np.zeros((2, 2, count))
    patches = np.zeros(count)
    for one, sheet in zip(shares, sheets, strict=True):
        won = (one.argmax(axis=0) == np.arange(count)[:, None, None]) & sheet.shown
        survives = blurred_planes(won, _BLUR) > blurred_planes(sheet.shown[None], _BLUR) / 2
        cells = np.array([won, sheet.marked > 0])
        kept += (cells & survives).sum(axis=(2, 3))
        found += cells.sum(axis=(2, 3))
        patches += [_patch_count(plane) / len(sheets) for plane in survives]
    survival = kept / found.clip(1)
    broad = survival.mean(axis=0) >= _BROAD
    return np.asarray(broad & ((broad.all() & (patches < _FEW_PATCHES)) | (survival[0] > _CLEARLY_BROAD)))


def _patch_count(cells: np.ndarray) -> float:
    """The number of equal patches that would be as scattered. Specks hardly count."""
    areas = np.bincount(label(cells)[0].ravel())[1:]
    return float(areas.sum() ** 2 / max(1, areas @ areas))
