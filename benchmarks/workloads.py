#!/usr/bin/env python3
"""Prints what serving and training cost to simulate, as docs/validation.md has it."""
import tempfile
from pathlib import Path

from programs import measure, railyard

RATE = 128


def report(title: str, design: Path, options: str) -> None:
    run = min((measure("railyard-cli", "simulate", design, *options.split()) for _ in range(2)), key=lambda own: own.cpu_seconds)
    print(f"| {title} | {run.cpu_seconds:.2f} s | {run.peak_megabytes:.0f} MB |")


def main() -> None:
    print("| Run | Time | Peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        design = Path(folder, "a.railyard")
        fabric = ("new", "rail-optimized", "--server", "dgx-h100", "--switch", "qm9700", "-o", design)
        railyard(*fabric, "--servers", 64, "--gateway")
        for minutes in (15, 60, 240):
            count = RATE * 60 * minutes
            report(f"Serving {minutes} minutes on 64 replicas: {count:,} requests", design,
                   "inference --model llama-3.1-70b --tp 8 --policy queue-depth --input-tokens 2000 --output-tokens 400 "
                   f"--length-spread 0.5 --rate {RATE} --count {count}")
        railyard(*fabric, "--servers", 2048)
        report("A step of Llama 3.1 405B on 16,384 GPUs", design,
               "training --model llama-3.1-405b --tp 8 --pp 16 --virtual-stages 8 --global-batch 2048")
        report("A step of DeepSeek-V3 on 16,384 GPUs, with 64-way expert parallelism", design,
               "training --model deepseek-v3 --pp 16 --ep 64 --sequence 4096 --global-batch 16384")


if __name__ == "__main__":
    main()
