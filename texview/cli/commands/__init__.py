"""One module for each command, with `add_arguments(parser)` and `run(arguments, console)`. Its docstring is its help.

`run` imports its own machinery, so that help is instant and no command waits for another's. It writes its files before
it prints, so that a reader who stops listening loses none.
"""

NAMES = (
    "demo",
    "describe",
    "check",
    "evaluate",
    "inspect",
    "stress",
    "compare",
    "sweep",
    "train",
    "predict",
    "sort",
    "explain",
    "segment",
    "map",
    "render",
    "cache",
    "shortcut",
)
