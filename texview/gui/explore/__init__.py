"""The Explore tab: controls, a timeline and the views."""
