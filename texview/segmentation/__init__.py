"""Maps of an image: dense features, learning from marks, and measuring."""

SEGMENTER_SUFFIX = ".texseg"
