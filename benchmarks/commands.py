"""Time the `rademacher` command, from its start to what its user waits for.

    python benchmarks/commands.py [--site] [COMMAND ...]

Each COMMAND is the path of a `rademacher` in its own environment, by default this one. Give that of
an earlier commit too, to compare them in the same run. `--site` adds the whole site with its PDF.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from stopwatch import HERE, RADEMACHER, chromium, jupyter_server

from support.copies import save

RUNS = 3
RELEASED = HERE.parent / "tests/course/my-course-0.1.0.zip"


def to_its_end(*words):
    def measure(command, scratch):
        start = time.perf_counter()
        subprocess.run([command, *words], cwd=scratch, check=True, capture_output=True)
        return time.perf_counter() - start

    return measure


def first_slide(command, scratch):
    with chromium() as browser, browser.new_page() as page:
        start = time.perf_counter()
        with jupyter_server(scratch, "present", "07", command=command) as server:
            page.goto(f"{server.url}?token={server.token}")
            page.wait_for_selector(".reveal.ready")
            return time.perf_counter() - start


def answer_everything(cells):
    for cell in cells:
        if cell.cell_type == "code" and "exercise" in cell.metadata.get("tags", []):
            cell.source = cell.source.replace("...", "1")


def update(command, scratch):
    """Until the server answers, in a folder of the first release with every exercise answered."""
    shutil.unpack_archive(RELEASED, scratch)
    for path in Path(scratch, "my-course").glob("*.ipynb"):
        save(path, answer_everything)
    return usual_start(command, scratch)


def usual_start(command, scratch):
    start = time.perf_counter()
    with jupyter_server(scratch, "lab", command=command):
        return time.perf_counter() - start


def no_update(command, scratch):
    usual_start(command, scratch)
    return usual_start(command, scratch)


WAITS = {
    "embed 07 swap_by_hand": to_its_end("embed", "07", "swap_by_hand"),
    "homework hw 06": to_its_end("homework", "hw", "06"),
    "present 07, to its first slide": first_slide,
    "lab, with an update to merge": update,
    "lab, with nothing new": no_update,
}


def site(command):
    with tempfile.TemporaryDirectory() as scratch:
        before = os.times()
        wall = to_its_end("site", "site", "--pdf")(command, scratch)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])  # that of all the processes that it started
        size = sum(path.stat().st_size for path in Path(scratch).rglob("*") if path.is_file())
    return f"{wall / 60:.1f} min, with {cpu / 60:.1f} min of CPU, and {size / 1e6:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commands", nargs="*", type=os.path.abspath, default=[RADEMACHER])
    parser.add_argument("--site", action="store_true")
    options = parser.parse_args()
    for name, measure in WAITS.items():
        times = {command: [] for command in options.commands}
        for command in options.commands * RUNS:  # in turns, since a machine's speed drifts
            with tempfile.TemporaryDirectory() as scratch:
                times[command].append(measure(command, scratch))
        for command, each in times.items():
            spread = f"{min(each):.1f} to {max(each):.1f}"
            print(f"{command}, {name}: {median(each):.1f} s ({spread})", flush=True)
    for command in options.commands if options.site else []:
        print(f"{command}, site --pdf: {site(command)}", flush=True)


if __name__ == "__main__":
    main()
