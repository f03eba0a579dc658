#!/usr/bin/env python3
"""Prints the accuracy table of docs/validation.md, from the figures in published_runs.csv."""
import csv
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from programs import railyard

BANDS = ("1 GiB and more", "2 to 512 MiB", "1 MiB and less")


def errors_of(run: dict[str, str], design: Path) -> dict[str, float]:
    """The median error of a run, in each band that it has a size in."""
    measured = dict(pair.split("=") for pair in run["bytes=microseconds"].split())
    railyard("new", *run["fabric"].split(), "-o", design)
    options = ["--algorithm", run["algorithm"], "--bytes", ",".join(measured)]
    errors = defaultdict(list)
    for result in railyard("simulate", design, run["collective"], *options)["results"]:
        size = result["bytes"]
        band = BANDS[0 if size >= 2**30 else 1 if size > 2**20 else 2]
        errors[band].append(abs(result["time_us"] / float(measured[str(size)]) - 1))
    return {band: median(values) for band, values in errors.items()}


def main() -> None:
    with Path(__file__).with_name("published_runs.csv").open(newline="") as table, tempfile.TemporaryDirectory() as folder:
        runs = [errors_of(run, Path(folder, "run.railyard")) for run in csv.DictReader(table)]
    print("| Sizes | Runs | Median error | Worst run |\n|---|---|---|---|")
    for band in BANDS:
        errors = [run[band] for run in runs if band in run]
        print(f"| {band} | {len(errors)} | {median(errors):.1%} | {max(errors):.0%} |")


if __name__ == "__main__":
    main()
