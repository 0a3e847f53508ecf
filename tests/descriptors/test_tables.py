"""A descriptor among scikit-learn's tools, on a table of paths."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import texview
from tests.textures import folder_of

pandas = pytest.importorskip("pandas")


@pytest.fixture
def table(tmp_path):
    paths = sorted(folder_of(tmp_path, 4).glob("*/*.png"))
    columns = {"file": list(map(str, paths)), "label": [path.parent.name for path in paths], "mass": 1.0}
    return pandas.DataFrame(columns, index=range(100, 100 + len(paths)))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_one_column_of_paths_gives_a_table_with_the_same_index(table, dtype):
    descriptor = clone(texview.CATex(iterations=1, n_jobs=np.int64(2)).set_output(transform="pandas"))
    features = descriptor.fit_transform(table[["file"]].astype(dtype))
    assert np.array_equal(features, texview.CATex(iterations=1).transform(list(table.file)))
    assert (list(features.index), list(features)) == (list(table.index), list(descriptor.get_feature_names_out()))


@pytest.mark.parametrize("column", ["file", ["file"]])
def test_it_works_in_a_column_transformer_and_a_pipeline(table, column):
    columns = ColumnTransformer([("texture", texview.CATex(iterations=1), column), ("rest", "passthrough", ["mass"])])
    features = clone(columns).set_output(transform="pandas").fit_transform(table)
    assert features.columns[0].startswith("texture__") and features.shape[0] == 12 and features.notna().all(axis=None)
    assert cross_val_score(make_pipeline(columns, KNeighborsClassifier(1)), table, table.label, cv=2).mean() > 0.9


def test_a_missing_path_is_named(table):
    table.loc[103, "file"] = None
    with pytest.raises(texview.InputError, match="row 4"):
        texview.CATex().transform(table[["file"]])
