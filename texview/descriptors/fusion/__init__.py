"""Fusion, texview's own descriptor."""
