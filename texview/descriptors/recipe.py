from texview.descriptors.blocks import Block  # noqa: F401


def feature_names(recipe):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201
    return [name for block in recipe.blocks for name in block.feature_names]
