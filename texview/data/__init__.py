"""Image files, labelled folders, samples and the demo set."""
