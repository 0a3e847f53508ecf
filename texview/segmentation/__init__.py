"""Maps of an image: dense features, learning from marks, and measuring."""
