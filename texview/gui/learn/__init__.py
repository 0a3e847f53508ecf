"""The Learn tab, the bars that guide a lesson and write one, and presenting."""

LESSON_SUFFIX = ".texlesson"
# What can be opened as a lesson.
LESSON_SUFFIXES = (LESSON_SUFFIX, ".toml")
