#!/usr/bin/python3
"""Input past a limit must be refused by that limit, in a process that may take only 2 GiB."""
import resource
from pathlib import Path

from harness import CLI, InFolder, main

COUNTER = 'ifInErrors{instance="leaf01",ifName="swp1s0"} 1\n'


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Limits(InFolder):
    def setUp(self):
        super().setUp()
        self.railyard("new rail-optimized --server dgx-h100 --switch sn5600 --servers 16 -o site.railyard")

    def refuses(self, line, limit, text="", name="input"):
        Path(name).write_text(text)
        with self.subTest(line):
            done = self.railyard(line, check=False, preexec_fn=cap_memory)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertIn(limit, done.stderr)

    def test_lines(self):
        for line in ("observe site.railyard input", "schedule site.railyard input", "check input",
                     "simulate site.railyard all-reduce --compare input"):
            self.refuses(line, "20,000,000 lines", "a\n" * 70_000_000)

    def test_counters(self):
        self.refuses("observe site.railyard input", "2,000,000 counters",
                     "".join(f'ifInErrors{{instance="s{n}"}} 1\n' for n in range(2_000_001)))
        self.refuses("observe site.railyard input", "1,000,000 devices",
                     "".join(f'infiniband_switch_info{{guid="0x{n}"}} 1\n' for n in range(1_000_002)))
        self.refuses("observe site.railyard input", "5,000,000 values",
                     '{"data":{"resultType":"matrix","result":[{"values":[' + '[1,"1"],' * 20_000_000)
        Path("one.prom").write_text(COUNTER)
        self.refuses("observe site.railyard one.prom --map input", "2,000,000 rows",
                     "Source,Device\n" + "".join(f"s{n},leaf01\n" for n in range(2_000_001)))

    def test_jobs_and_quotes(self):
        self.refuses("schedule site.railyard input", "2,000,000 jobs",
                     "job,submit_s,duration_s,gpus\n" + "".join(f"{n},0,60,8\n" for n in range(2_000_001)))
        self.refuses("plan site.railyard --quotes input", "1,048,576 rows", "Item,Unit price\n" + "qm9700,5\n" * 12_000_000)

    def test_templates(self):
        for depth, limit in ((9, "128 MiB"), (40_000, "16 deep")):
            self.refuses("export site.railyard --format own --templates . -o site", limit,
                         "{{! --for cluster --file own }}\n" + "{{#hosts}}" * depth + "x" * 1000 + "{{/hosts}}" * depth, "own.mustache")
        self.assertFalse(Path("site").exists())

    def test_small_files_and_searches(self):
        self.refuses("part input --like dgx-h100 --id mine", "1 MiB", "GPU0\n" * 1_000_000)
        self.refuses("explore --gpus 64 --server dgx-h100 --oversubscription " + ",".join(map(str, range(1, 9000))), "100,000 designs")
        self.refuses("explore --gpus 900000000 --server dgx-h100", "524,288")
        self.refuses("forecast site.railyard --phases 100000", "24")


if __name__ == "__main__":
    if b"__asan_init" in Path(CLI).read_bytes():
        print("SKIP : AddressSanitizer cannot start under a cap on memory")
    else:
        main()
