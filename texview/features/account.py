"""What was done to a folder's pixels, in sentences that stand beside a result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from texview.features.facts import counted_notes
from texview.features.feature_set import FeatureSet, Variant


def preparation_text(features: FeatureSet, chosen: Sequence[Variant] = ()) -> str:
    """How the images were prepared, and which channel the training sets chose. `chosen` has each one's variant."""
    offered = list(dict.fromkeys(variant.preparation for variant in features.variants))
    if len(offered) == 1:
        return str(offered[0])
    counts = Counter(variant.preparation for variant in chosen)
    common = replace(
        offered[0], channel=None, value_range=chosen[0].preparation.value_range if len(counts) == 1 else None
    )
    channels = sum(preparation.channel is not None for preparation in offered)
    tried = f"{channels} channels" + " and the colour picture" * (channels < len(offered))
    if not chosen:
        return f"{common} Of {tried}, one is chosen inside each training set."
    winners = ", ".join(
        f"{preparation.channel or 'the colour picture'}" + f" in {count} of {len(chosen)}" * (len(counts) > 1)
        for preparation, count in counts.most_common()
    )
    return f"{common} Of {tried} tried, the training sets chose {winners}."


def pixel_notes(features: FeatureSet, chosen: Sequence[Variant] = ()) -> list[str]:
    """All that a reader must know of how the files were read. Empty for ordinary images at their own size."""
    plain = all(variant.preparation.is_plain for variant in features.variants)
    return [preparation_text(features, chosen)] * (not plain) + counted_notes([facts.notes for facts in features.facts])
