import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from texview.classifiers.folds import SHUFFLED, Relations, group_k_fold


def folds(labels, specimens=None, copies=None, sequence=None, **options):
    own = np.arange(len(labels))
    given = (own if values is None else np.array(values) for values in (specimens, copies))
    relations = Relations(*given, np.full(len(labels), SHUFFLED) if sequence is None else np.array(sequence))
    return group_k_fold(np.array(labels), relations, np.random.default_rng(0), **options)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 30), st.integers(0, 60), st.integers(-1, 5)), min_size=2),
    st.booleans(),
)
def test_folds_part_no_group_and_test_no_image_twice(images, learn_every_class):
    labels, specimens, copies, _ = columns = np.array(images).T
    splits = folds(*columns, learn_every_class=learn_every_class)
    for train, test in splits:
        assert not set(specimens[train]) & set(specimens[test])
        assert not set(copies[train]) & set(copies[test])
        assert set(labels if learn_every_class else labels[test]) <= set(labels[train])
    tested = [image for split in splits for image in split.test]
    assert len(tested) == len(set(tested))


def test_runs_are_consecutive_in_each_class():
    tests = [split.test.tolist() for split in folds([0] * 10 + [1] * 5, sequence=range(15, 0, -1))]
    assert tests == [[8, 9, 14], [6, 7, 13], [4, 5, 12], [2, 3, 11], [0, 1, 10]]


def test_a_late_copy_joins_the_run_of_its_original():
    assert folds([0] * 10, copies=[*range(9), 0], sequence=range(10))[0].test.tolist() == [0, 9]


def test_specimens_in_several_classes_are_spread_evenly():
    labels, patients = np.tile([0, 0, 0, 1], 10), np.repeat(range(10), 4)
    assert [np.bincount(labels[split.test]).tolist() for split in folds(labels, patients)] == [[6, 2]] * 5


def test_a_class_of_one_shared_specimen_leaves_the_other_classes_fully_tested():
    labels, specimens = [0] * 6 + [1] * 6 + [2] * 2, [0, 0, 1, 1, 2, 2] * 2 + [0, 0]
    splits = folds(labels, specimens, learn_every_class=False)
    assert sorted(image for split in splits for image in split.test) == [*range(12)]


def test_inner_folds_cut_up_a_lone_specimen_and_no_other():
    labels, specimens = np.repeat([0, 1], 4), np.array([0, 0, 0, 0, 1, 1, 2, 2])
    copies = np.array([0, 0, 1, 2, 3, 4, 5, 6])
    groups = Relations(specimens, copies, np.full(8, SHUFFLED)).within_training(labels).groups
    assert np.unique(groups, return_counts=True)[1][np.unique(groups, return_inverse=True)[1]].tolist() == [
        *(2, 2, 1, 1),
        *(2, 2, 2, 2),
    ]
