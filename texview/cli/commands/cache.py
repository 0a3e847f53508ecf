"""Show or clear the feature cache."""

from argparse import ArgumentParser, Namespace

from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="delete all cached features")


def run(arguments: Namespace, console: Console) -> None:
    from texview.features.cache import FeatureCache

    cache = FeatureCache()
    if arguments.clear:
        cache.clear()
    console.say(f"{cache.folder}: {cache.usage()}")
