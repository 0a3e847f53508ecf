"""Saving, opening and bringing back the work of the Classify and Segment tabs."""
