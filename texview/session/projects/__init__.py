"""Projects: one file that holds a tab's work, and the copy of that work that is kept as it happens."""
