"""The Classify tab without Qt: its one frozen value, the changes to it, and the work that fills it."""
