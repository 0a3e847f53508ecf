"""Measuring how well a labelled folder is classified."""
