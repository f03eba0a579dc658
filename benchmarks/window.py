#!/usr/bin/env python3
"""Prints what the window's work costs at three sizes of design, as docs/validation.md has it."""
import json
import os
import tempfile
from pathlib import Path

from programs import measure, railyard

SIZES = (1024, 16384, 131072)
FRAMES = {"pan": "panning, all in view", "pan_close": "panning at full size", "zoom": "zooming", "play": "playback"}


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for gpus in SIZES:
            design = Path(folder) / f"{gpus}.railyard"
            railyard("new", "rail-optimized", "--server", "dgx-h100", "--switch", "sn5600", "--servers", gpus // 8, "-o", design)
            runs.append(json.loads(measure("window_speed", design).output))

    rows = {"": [f"{gpus:,} GPUs" for gpus in SIZES], "---": ["---"] * len(SIZES)}
    for key, title in FRAMES.items():
        rows[f"A frame of {title}, ms (95th percentile)"] = [f"{run[key]['median']:.1f} ({run[key]['p95']:.1f})" for run in runs]
    rows["A sharp picture in the background, ms, in the slowest of those"] = [
        f"{max(run[key]['sharp'] for key in FRAMES):.0f}" for run in runs]
    for key, title in {"move": "Moving a server", "rewire": "Swapping two of its cables"}.items():
        rows[f"{title}, ms (records in the undo step)"] = [f"{run[key]['median']:.1f} ({run[key]['records']})" for run in runs]
    rows["Opening, s: drawn; checked and simulated"] = [f"{run['drawn'] / 1e3:.2f}; {run['settled'] / 1e3:.2f}" for run in runs]
    rows["Peak memory, MB"] = [f"{run['peak_mb']:.0f}" for run in runs]
    for title, cells in rows.items():
        print("|", " | ".join([title, *cells]), "|")


if __name__ == "__main__":
    main()
