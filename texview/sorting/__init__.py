"""Sorting a folder that has few labels or none: groups, proposals, and what to ask next."""
