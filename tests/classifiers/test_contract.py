"""One contract for every registered classifier."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import additive_chi2_kernel

from texview.classifiers.base import InnerFold
from texview.classifiers.registry import CLASSIFIERS
from texview.classifiers.rows import Rows
from texview.core.archive import ArchiveFormat

RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 3
HISTOGRAMS = np.float32([RANDOM.dirichlet(20 + 30 * (np.arange(150) % 3 == label)) for label in LABELS])
ROWS = Rows(HISTOGRAMS, np.arange(45), LABELS[:45], histogram_power=1)


@pytest.fixture(scope="module", params=CLASSIFIERS.values(), ids=CLASSIFIERS)
def fitted(request):
    kind, chosen = request.param, {}
    for _ in range(kind.tuning_rounds):
        chosen = kind.candidates(42, chosen)[0]
    return kind.fit(ROWS, chosen, 0), chosen


def test_it_learns_and_scores_each_row_alone(fitted):
    scores = fitted[0].scores(HISTOGRAMS[45:])
    assert scores.argmax(axis=1).tolist() == LABELS[45:].tolist()
    assert np.allclose(fitted[0].scores(HISTOGRAMS[50:51]), scores[5])


def test_a_trial_names_what_a_fit_would(fitted):
    classifier, chosen = fitted
    fold = InnerFold(Rows(HISTOGRAMS, np.arange(60), LABELS, histogram_power=1), np.arange(45), np.arange(45, 60))
    assert classifier.trial_scores(fold, chosen, 0).argmax(axis=1).tolist() == LABELS[45:].tolist()


def test_its_arrays_restore_it_and_are_checked(fitted, tmp_path):
    classifier, archive = fitted[0], ArchiveFormat("test", 1, 2**30)
    archive.write(tmp_path / "file", {}, classifier.arrays())
    restored = archive.read(tmp_path / "file", lambda _, stored: classifier.from_arrays(stored, 150, 3))
    assert np.array_equal(restored.scores(HISTOGRAMS), classifier.scores(HISTOGRAMS))
    for width, classes in ((149, 3), (150, 4)):
        with pytest.raises(ValueError, match="not fit"):
            archive.read(tmp_path / "file", lambda _, stored, s=(width, classes): classifier.from_arrays(stored, *s))


def test_it_cites_what_it_lists(fitted):
    classifier, chosen = fitted
    text = classifier.methods_text([chosen], histograms=True)
    assert classifier.references
    assert all(reference.partition(",")[0] in text for reference in classifier.references)


def test_the_nearest_neighbour_goes_by_chi_square_on_histograms():
    rooted = Rows(np.sqrt(HISTOGRAMS), np.arange(45), LABELS[:45], histogram_power=2)
    scores = CLASSIFIERS["nn"].fit(rooted, {}, 0).scores(np.sqrt(HISTOGRAMS[45:]))
    peer = additive_chi2_kernel(HISTOGRAMS[45:], HISTOGRAMS[:45]).reshape(15, 15, 3).max(axis=1) / 2
    assert np.allclose(scores, peer, rtol=1e-4)
