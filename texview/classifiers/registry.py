"""The classifiers, by name."""

from texview.classifiers.base import Classifier
from texview.classifiers.lda import Lda
from texview.classifiers.nearest_neighbour import NearestNeighbour
from texview.classifiers.random_forest import RandomForest
from texview.classifiers.shrinkage_lda import ShrinkageLda
from texview.classifiers.svm import Svm
from texview.core.errors import InputError

_KINDS: tuple[type[Classifier], ...] = (ShrinkageLda, Lda, Svm, RandomForest, NearestNeighbour)
CLASSIFIERS = {kind.name: kind for kind in _KINDS}


def classifier_named(name: str) -> type[Classifier]:
    if name not in CLASSIFIERS:
        raise InputError(f"classifier must be one of {', '.join(CLASSIFIERS)}, not {name!r:.40}")
    return CLASSIFIERS[name]
