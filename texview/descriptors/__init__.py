"""Arrays in, frames and histograms out."""
