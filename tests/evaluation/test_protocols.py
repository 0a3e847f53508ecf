from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from texview import InputError
from texview.evaluation.protocols import plan_splits

LABELS = np.repeat([0, 1, 2], 24)
GROUPS = np.tile(np.repeat(list("abcd"), 6), 3).tolist()
ROWS = np.arange(72.0)[:, None]


@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 2), st.sampled_from("abcde")), min_size=8, max_size=50),
    st.sampled_from(["kfold", "halves", "leave-one-group-out"]),
    st.none() | st.integers(1, 4),
)
def test_no_copy_or_specimen_straddles_a_split(made_study, images, protocol, per_class):
    pictures, labels, groups = zip(*images, strict=True)
    study = made_study(np.array(pictures)[:, None], labels, groups, protocol=protocol, per_class=per_class)
    study = replace(study, splitting=study.splitting._replace(groups_asked=True))
    try:
        splits = plan_splits(study).splits
    except InputError:
        assume(False)
    for train, test in splits:
        assert not set(study.identical[train]) & set(study.identical[test])
        assert not set(study.relations.specimens[train]) & set(study.relations.specimens[test])
        assert set(study.labels[test]) <= set(study.labels[train])


def test_halves_are_ten_different_stratified_ones_that_ignore_groups(made_study):
    plan = plan_splits(made_study(ROWS, LABELS, GROUPS, protocol="halves"))
    assert not plan.by_group
    assert len({tuple(split.train) for split in plan.splits}) == 10
    assert all(np.bincount(LABELS[side]).tolist() == [12] * 3 for split in plan.splits for side in split)


def test_the_seed_decides_the_splits(made_study):
    first, again, other = (
        plan_splits(made_study(ROWS, LABELS, protocol="halves", seed=seed)).splits[0].test.tolist()
        for seed in (0, 0, 1)
    )
    assert first == again != other


def test_auto_is_five_fold_unless_the_folder_has_a_split(made_study):
    plan = plan_splits(made_study(ROWS, LABELS))
    assert (plan.protocol, len(plan.splits)) == ("kfold", 5)
    assert sorted(np.concatenate([split.test for split in plan.splits])) == [*range(72)]
    assert plan_splits(made_study(ROWS, LABELS, GROUPS)).by_group
    assert plan_splits(made_study(ROWS, LABELS, parts=["train", "test"] * 36)).protocol == "fixed"


@pytest.mark.parametrize(("protocol", "side"), [("train-one-group", 0), ("leave-one-group-out", 1)])
def test_group_protocols_match_names_across_classes(made_study, protocol, side):
    splits = plan_splits(made_study(ROWS, LABELS, GROUPS, protocol=protocol)).splits
    assert [({GROUPS[i] for i in split[side]}, len(split[side])) for split in splits] == [
        ({name}, 18) for name in "abcd"
    ]


@pytest.mark.parametrize(("protocol", "tested"), [("halves", 57), ("kfold", 15)])
def test_per_class_limits_the_training_side(made_study, protocol, tested):
    train, test = plan_splits(made_study(ROWS, LABELS, protocol=protocol, per_class=5)).splits[0]
    assert (np.bincount(LABELS[train]).tolist(), len(test)) == ([5] * 3, tested)


def test_a_given_split_drops_and_lists_the_test_side_copy(made_study):
    rows = ROWS.copy()
    rows[1] = rows[0]
    plan = plan_splits(made_study(rows, LABELS, parts=["train", "test"] * 36))
    assert 1 not in plan.splits[0].test
    assert [(entry.path, entry.reason) for entry in plan.dropped] == [
        ("1.png", "not tested: identical to training image 0.png")
    ]


def test_a_class_of_one_specimen_is_learnt_but_named_as_untested(made_study):
    plan = plan_splits(made_study(ROWS, LABELS, ["x"] * 24 + GROUPS[24:]))
    assert all(set(range(24)) <= set(split.train) for split in plan.splits)
    assert "class “c0”" in plan.notes[0]


@pytest.mark.parametrize(
    ("groups", "protocol", "words"),
    [
        (None, "fixed", "needs a train folder"),
        (None, "train-one-group", "needs groups"),
        (["x"] * 24 + GROUPS[24:], "train-one-group", "class “c0” has no group “a”"),
        (["a"] * 72, "kfold", "nothing can be tested: in classes “c0”"),
    ],
)
def test_an_impossible_protocol_says_why(made_study, groups, protocol, words):
    with pytest.raises(InputError, match=words):
        plan_splits(made_study(ROWS, LABELS, groups, protocol=protocol))
