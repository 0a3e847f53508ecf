"""What the Segment tab shows: marks on images, and the map that follows from them."""
