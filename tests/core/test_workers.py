import gc
import warnings

import numpy as np
import pytest
from joblib import parallel_config

import texview
from tests.textures import texture
from texview.core.errors import InputError
from texview.core.workers import map_images, thread_count


@pytest.mark.parametrize("n_jobs", [np.int64(2), np.int8(-1), np.uint8(3)])
def test_a_numpy_integer_counts_as_the_plain_one(n_jobs):
    assert thread_count(n_jobs) == thread_count(int(n_jobs))
    assert type(thread_count(n_jobs)) is int


@pytest.mark.parametrize("n_jobs", [0, np.int64(0), 1.5, "2"])
def test_other_counts_are_refused(n_jobs):
    with pytest.raises(InputError):
        thread_count(n_jobs)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_multiprocessing_backend_gives_the_same_rows_in_order():
    images, descriptor = [texture("fine", seed, (16, 16)) for seed in range(40)], texview.LBP(n_jobs=2)
    expected = descriptor.transform(images)
    with parallel_config(backend="multiprocessing"):
        assert np.array_equal(descriptor.transform(images), expected)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_results_that_are_left_unread_stop_the_work_without_a_warning(n_jobs):
    with warnings.catch_warnings(record=True, action="always") as caught:
        results = map_images(pow, range(5000), n_jobs, "Counting")
        assert next(results) == 0
        del results
        gc.collect()
    assert [str(warning.message) for warning in caught] == []
