"""Trained models: their files, their confidence and their evidence."""
