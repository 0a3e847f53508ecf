"""Fixtures for tests of learning."""

from pathlib import Path

import numpy as np
import pytest

import texview
from tests.textures import folder_of
from texview.classifiers.registry import classifier_named
from texview.classifiers.tuning import Learner
from texview.data.folders.dataset import Dataset, Sample
from texview.evaluation.study import Study
from texview.features.facts import Facts
from texview.features.feature_set import FeatureSet, Variant
from texview.features.preparation import Preparation


@pytest.fixture(scope="session")
def made_study():
    """A function that makes a study of given features, with no files. Equal rows count as identical images."""

    def make(rows, labels, groups=None, parts=None, **options):
        blank = [None] * len(rows)
        details = zip(labels, blank if groups is None else groups, blank if parts is None else parts, strict=True)
        samples = tuple(
            Sample(f"{i}.png", f"{i}.png", f"c{label}", group, part) for i, (label, group, part) in enumerate(details)
        )
        classes = tuple(f"c{label}" for label in np.unique(labels))
        dataset = Dataset(Path("made"), samples, classes, "", "none" if groups is None else "folders")
        facts = tuple(Facts(row.tobytes().hex(), 64, 64, 8, False, (), 64, "PNG", None, None, b"") for row in rows)
        settings = texview.Options(texview.LBP(), **options)
        variant = Variant(settings.descriptor, Preparation(), np.float32(rows))
        features = FeatureSet((variant,), facts, np.arange(len(rows)), np.ones(len(rows), int))
        learner = Learner(classifier_named(settings.classifier_name), settings.seed)
        return Study(dataset, settings.reading, features, settings.request, settings.splitting, learner)

    return make


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("textures"), count=12)


def shrink_forests(monkeypatch):
    monkeypatch.setattr("texview.classifiers.forest._BATCH", 3)
    monkeypatch.setattr("texview.classifiers.forest._SETTLED", 1)
    monkeypatch.setattr("texview.classifiers.affine.COMPONENTS", (10, 20))
    monkeypatch.setattr("texview.classifiers.random_forest._TRIAL_TREES", 3)
