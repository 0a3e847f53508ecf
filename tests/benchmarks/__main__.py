"""Print the speed tables as Markdown: ./run benchmark [SECTION...]"""

import argparse
import os
import tempfile
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from tests.benchmarks import against, copies, course, interfaces, segmentation, sorting, targets

TABLES = {
    ("What; against what", "texview", "Baseline", "Ratio"): (
        *targets.SECTIONS,
        against.against,
        against.first,
        copies.copies,
        course.course,
        segmentation.segmenting,
        sorting.sorting,
    ),
    ("What", "Python", "Command line", "Window"): interfaces.SECTIONS,
}
NAMES = [section.__name__ for sections in TABLES.values() for section in sections]


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


parser = argparse.ArgumentParser(prog="./run benchmark", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"some of {', '.join(NAMES)} (default: all)")
parser.add_argument("--data", help="a labelled folder to tune on, such as 1200Tex (default: a made-up one of its size)")
parser.add_argument(
    "--against", default=against.RELEASE, metavar="COMMIT", help="for `against` and `first` (default: 1.0.0)"
)
place = parser.parse_args()
if unknown := set(place.sections) - set(NAMES):
    parser.error(f"no such section: {', '.join(unknown)}")
if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
print(f"{os.cpu_count()} cores, {os.environ.get('NUMBA_CPU_NAME') or get_host_cpu_name()}")
with tempfile.TemporaryDirectory() as scratch:
    place.scratch = Path(scratch)
    os.environ["TEXVIEW_CACHE"] = str(place.scratch / "cache")
    for header, sections in TABLES.items():
        if chosen := [section for section in sections if section.__name__ in (place.sections or NAMES)]:
            print()
            print_row(header)
            print_row(["---"] * len(header))
            for section in chosen:
                for row in section(place):
                    print_row(row)
