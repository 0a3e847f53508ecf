"""The plain recipes that texview is timed against."""

import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from skimage.feature import local_binary_pattern
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from tests.twins import flux_operator
from texview.classifiers.affine import COMPONENTS
from texview.descriptors.rings import CATEX_RINGS, DIFFUSION_RINGS


def codes(state, points, radius):
    with warnings.catch_warnings(action="ignore"):  # It warns of float input.
        padded = local_binary_pattern(np.pad(state, radius, "symmetric"), points, radius, "uniform")
    return padded[radius:-radius, radius:-radius].astype(int)


def catex(image):
    histograms = []
    for points, radius in CATEX_RINGS:
        state = image
        for _ in range(21):
            found = codes(state, points, radius)
            histograms.append(np.bincount(found.ravel(), minlength=points + 2))
            state = 0.9 * state + 0.1 * found / (points + 1)
    return histograms


def diffusion(image):
    flux, identity = flux_operator(np.ones(image.shape)), sparse.eye_array(image.size)
    left, right = (identity - 6 * flux).tocsr(), (identity - 5 * flux).tocsr()
    histograms, state = [], image.ravel().astype(float)
    for step in range(51):
        state = cg(left, right @ state, x0=state)[0] if step else state
        for points, radius in DIFFUSION_RINGS:
            histograms.append(np.bincount(codes(state.reshape(image.shape), points, radius).ravel()))
    return histograms


def grid_search(features, labels, splits):
    for train, test in splits:
        pipeline = make_pipeline(PCA(random_state=0), LinearDiscriminantAnalysis())
        GridSearchCV(pipeline, {"pca__n_components": COMPONENTS}, cv=5).fit(features[train], labels[train]).predict(
            features[test]
        )
