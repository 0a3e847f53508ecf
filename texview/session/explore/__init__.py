"""What the Explore tab shows, and how it is computed."""
