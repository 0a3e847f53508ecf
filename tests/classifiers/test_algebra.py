import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from texview.classifiers import algebra
from texview.classifiers.algebra import principal_axes
from texview.classifiers.base import InnerFold
from texview.classifiers.forest import grow_forest
from texview.classifiers.registry import CLASSIFIERS
from texview.classifiers.rows import InnerProducts, Rows
from texview.classifiers.shifted_scatter import ShiftedScatter
from texview.descriptors.kernels.cholesky import lower_factor
from texview.features.augmentation import Shifts


def blobs(count, width, classes=4, spread=1.0):
    random = np.random.default_rng(0)
    labels = np.arange(count) % classes
    values = (
        random.normal(size=(classes, width))[labels] + spread * random.normal(size=(count, width))
    ) * 0.9 ** np.arange(width)
    return values, labels


def rows_of(values, labels):
    return Rows(values, np.arange(len(labels)), labels)


def fit(name, rows, **hyperparameters):
    return CLASSIFIERS[name].fit(rows, hyperparameters, 0)


def relative(scores):
    return scores - scores[:, :1]


def test_pca_and_lda_match_scikit_learn():
    values, labels = blobs(60, 90)
    peer = make_pipeline(PCA(10, svd_solver="full"), LinearDiscriminantAnalysis()).fit(values[:40], labels[:40])
    ours = fit("lda", rows_of(values[:40], labels[:40]), components=10)
    expected, found = relative(peer.decision_function(values[40:])), relative(ours.scores(values[40:]))
    # Releases of scikit-learn differ in the divisor of the covariance, which scales all scores alike.
    assert np.allclose(found / found.std(), expected / expected.std(), atol=1e-5)


@pytest.mark.parametrize(("count", "width"), [(41, 70), (150, 20)])
def test_shrinkage_lda_matches_the_textbook_in_both_forms(count, width, monkeypatch):
    monkeypatch.setattr("texview.classifiers.rows._CHUNK_ROWS", 16)
    values, labels = blobs(count, width)
    means = np.array([values[labels == c].mean(axis=0) for c in range(4)])
    within = (values - means[labels]).T @ (values - means[labels]) / (count - 4)
    weights = np.linalg.solve(within + 0.3 * np.trace(within) / width * np.eye(width), means.T)
    expected = values @ weights - np.diag(means @ weights) / 2
    found = fit("shrinkage-lda", rows_of(values, labels), ridge=0.3, pull=False).scores(values)
    assert np.allclose(relative(found), relative(expected), rtol=1e-5, atol=1e-4)


def test_scores_from_inner_products_are_those_of_the_training_side_alone():
    values, labels = blobs(50, 30)
    _, found = InnerFold(rows_of(values, labels), np.arange(35), np.arange(35, 50)).principal_scores
    assert np.allclose(np.abs(found[:, :5]), np.abs(PCA(5).fit(values[:35]).transform(values[35:])))


@pytest.mark.parametrize("pull", [False, True])
def test_a_trial_from_inner_products_scores_as_the_fit_does(pull):
    values, labels = blobs(50, 70)
    fold = InnerFold(rows_of(values, labels), np.arange(35), np.arange(35, 50))
    trial = CLASSIFIERS["shrinkage-lda"].trial_scores(fold, {"ridge": 0.3, "pull": pull}, 0)
    fitted = fit("shrinkage-lda", rows_of(values[:35], labels[:35]), ridge=0.3, pull=pull)
    assert np.allclose(trial, fitted.scores(values[35:]), rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize(("count", "width", "shared"), [(24, 70, False), (24, 70, True), (60, 20, False)])
def test_shifts_count_as_scatter_within_the_classes(count, width, shared):
    (values, labels), moves = blobs(count + 9, width), np.random.default_rng(1).normal(size=(15, width))
    shifts = Shifts(moves, np.arange(12), np.arange(12), np.zeros(12, int))
    products = InnerProducts(values, moves) if shared else None
    rows = Rows(values, np.arange(count), labels[:count], shifts=shifts, products=products)
    means = np.array([values[:count][labels[:count] == c].mean(axis=0) for c in range(4)])
    within = (values[:count] - means[labels[:count]]).T @ (values[:count] - means[labels[:count]])
    ridge = np.trace(within) * (0.3 / width + 0.02 / (count - 4))
    shares = np.linspace(0.1, 1, 8)
    scatter = within + moves[2:10].T * shares @ moves[2:10] + ridge * np.eye(width)
    weights = np.linalg.solve(scatter / (count - 4), means.T)
    ((found, bias),) = ShiftedScatter(rows, 0.3).discriminants([(np.arange(2, 10), shares)])
    expected = values @ weights - np.diag(means @ weights) / 2
    assert np.allclose(relative((values - rows.mean) @ found + bias), relative(expected), atol=1e-4)


def test_large_sets_get_the_same_axes(monkeypatch):
    values, labels = blobs(200, 60)
    exact = principal_axes(rows_of(values, labels), 8)
    monkeypatch.setattr(algebra, "_EXACT_PCA_ROWS", 10)
    assert np.allclose(np.abs(exact.T @ principal_axes(rows_of(values, labels), 8)), np.eye(8), atol=1e-3)


def test_the_svm_is_one_against_all_on_centred_components():
    values, labels = blobs(80, 30, spread=2)
    scores = PCA(10).fit_transform(values)
    scores /= np.sqrt(np.mean(np.sum(scores**2, axis=1)))
    expected = LinearSVC(C=10, dual=False).fit(scores, labels).decision_function(scores)
    assert np.allclose(fit("svm", rows_of(values, labels), components=10, cost=10).scores(values), expected, atol=0.03)


def test_the_forest_learns_what_no_line_can_and_stops_once_settled():
    values = np.random.default_rng(0).normal(size=(500, 2))
    labels = (values.prod(axis=1) > 0).astype(int)
    forest = min((grow_forest(values[:300], labels[:300], seed) for seed in (1, 2)), key=lambda one: len(one.roots))
    assert 150 <= len(forest.roots) < 500
    assert forest.is_sound(2, 2)
    assert np.mean(forest.votes(values[300:], 2).argmax(axis=1) == labels[300:]) > 0.9


@pytest.mark.parametrize(
    "layout", [np.ascontiguousarray, np.asfortranarray, np.float32, lambda matrix: matrix[::2, ::2]]
)
def test_the_factor_is_numpys_for_any_layout(layout):
    values = np.random.default_rng(0).random((40, 60))
    matrix = layout(values @ values.T)
    expected = np.linalg.cholesky(matrix.astype(float))
    np.testing.assert_allclose(np.tril(lower_factor(matrix)), expected, atol=1e-9)
    with pytest.raises(np.linalg.LinAlgError):
        lower_factor(-np.eye(3))
