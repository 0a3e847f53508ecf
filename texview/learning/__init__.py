"""Extraction, splits, classifiers, evaluation and model files."""
