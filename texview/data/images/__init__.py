"""Image files: their formats, their pixels and what they declare."""
