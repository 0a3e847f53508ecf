"""Folders of images: their classes, specimens and splits."""
