#!/usr/bin/python3
"""Runs the commands that the manual shows, page by page, and follows its links."""
import json
import re
import shlex
import shutil
from pathlib import Path

from harness import CLI, InFolder, main, run

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = [shlex.split(line, comments=True) for block in blocks for line in block.replace("\\\n", " ").splitlines()]
    return [words[1:] for words in lines if words and words[0].endswith("railyard-cli")]


class Manual(InFolder):
    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    file = page.parent / target if target else page
                    self.assertTrue(file.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles])

    def test_each_command_runs(self):
        for page in PAGES:
            self.railyard("new rail-optimized --server dgx-h100 --switch qm9700 --servers 128 -o pod.railyard")
            for words in commands_of(page):
                with self.subTest(page=page.name, command=shlex.join(words)):
                    done = run(CLI, *words, check=False, timeout=200)
                    # A command that reads a file of the user's own gets only as far as missing it.
                    is_excused = "No such file" in done.stderr or ("mp4" in words and not shutil.which("ffmpeg"))
                    self.assertTrue(done.returncode in (0, 1) or is_excused, done.stderr)

    def test_the_tutorial_quotes_the_simulator(self):
        self.railyard("new rail-optimized --server dgx-h100 --switch qm9700 --servers 16 --servers-per-leaf 8 -o lab.railyard")
        runs = [self.railyard(f"simulate lab.railyard all-to-all --json {fault}") for fault in ("", "--fail spine01")]
        self.assertEqual(re.findall(r"([\d.]+)\sms", (ROOT / "docs/tutorial.md").read_text()),
                         [f"{json.loads(done.stdout)['results'][0]['time_us'] / 1000:.1f}" for done in runs])


if __name__ == "__main__":
    main()
