#!/usr/bin/env python3
"""Prints the speed of the explorer and of the layout search, as docs/validation.md has it.

With the path of a checkout of calculon-ai/calculon, it also times that program. Its batch is 1, since 64 takes it many minutes.
Calculon needs NumPy, pandas and psutil in the Python that runs this script.
"""
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from programs import measure, railyard

SPACE = "--gpus 4096 --server dgx-h100 --oversubscription 1,1.25,1.5,2,2.5,3,4,8 --workload all-to-all --json"


def time_the_explorer() -> None:
    start = time.monotonic()
    run = measure("railyard-cli", "explore", *SPACE.split())
    seconds, found = time.monotonic() - start, json.loads(run.output)
    designs = len(found["candidates"]) + len(found["left_out"])
    print(f"| {designs:,} fabrics of 4,096 GPUs, {len(found['candidates'])} of them simulated | {seconds:.0f} s, in {run.peak_megabytes:.0f} MB |")


def time_layouts(folder: Path) -> None:
    design = folder / "a.railyard"
    railyard("new", "rail-optimized", "--server", "dgx-a100", "--switch", "qm8700", "--servers", 8, "-o", design)
    run = measure("railyard-cli", "simulate", design, *"training --model gpt3-175b --sequence 2048 --global-batch 64 --search --json".split())
    search = json.loads(run.output)["search"]
    print(f"| Layouts of GPT-3 on 64 GPUs, at a batch of 64: {search['layouts']:,} | {search['layouts'] / run.cpu_seconds:,.0f} a CPU second |")


def time_calculon(checkout: Path, folder: Path) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, "bin/calculon", "llm-optimal-execution", "models/gpt3-175B.json", "64", "1", "float16",
                           "systems/a100_80g.json", folder / "out.json", "-c", "1", "-m", "--no-tp-overlap", "--no-dp-overlap"],
                          cwd=checkout, env={"PYTHONPATH": "."}, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"Calculon failed:\n{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    layouts = int(re.findall(r"Total executions: (\d+)", done.stdout + done.stderr)[0])
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"| The same model and GPUs in Calculon, at a batch of 1: {layouts:,} | {layouts / seconds:,.0f} a CPU second |")


def main() -> None:
    print("| Search | Speed |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        time_layouts(Path(folder))
        if len(sys.argv) > 1:
            time_calculon(Path(sys.argv[1]), Path(folder))
    time_the_explorer()


if __name__ == "__main__":
    main()
