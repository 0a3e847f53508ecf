"""Classifiers, and choosing their hyperparameters inside a training set."""
