#!/usr/bin/python3
"""Hands the other configurations to OpenSM, Ansible and the parsers of their formats."""
import json
import os
import re
from pathlib import Path

from harness import InFolder, main, need, run


class Configurations(InFolder):
    def test_each_file_parses_and_ansible_finds_every_device(self):
        import yaml
        self.railyard("sample a4 -o site.railyard")
        self.railyard("tenants site.railyard --own 1:30=unit:1 --quota no=2+1 -o site.railyard")
        self.railyard("export site.railyard --format configs -o site")
        checked = set()
        for file in Path("site").rglob("*.*"):
            if file.suffix in (".yaml", ".yml"):
                self.assertTrue(all(isinstance(part, (dict, list)) for part in yaml.safe_load_all(file.read_text()) if part), file)
            elif file.suffix == ".json":
                self.assertIn("BGP_NEIGHBOR", json.loads(file.read_text()))
            elif file.suffix == ".sh":
                run("sh", "-n", file)
            elif file.suffix == ".dot":
                run("gc", file)
            checked.add(file.suffix)
        self.assertLessEqual({".yaml", ".json", ".sh", ".dot"}, checked)
        inventory = next(Path("site").glob("inventory.*"))
        groups = json.loads(run("ansible-inventory", "-i", inventory, "--list",
                                env=os.environ | {"ANSIBLE_INVENTORY_UNPARSED_FAILED": "true"}).stdout)
        devices = {folder.name for folder in Path("site").iterdir() if folder.is_dir()}
        self.assertEqual({host for group in groups.values() for host in group.get("hosts", [])}, devices)

    def test_the_acceptance_script_expects_less_of_a_slow_rail_and_its_unit(self):
        self.railyard("new rail-optimized --server dgx-h100 --switch qm9700 --servers 8 --servers-per-leaf 4 -o site.railyard")

        def expected():
            self.railyard("export site.railyard --format acceptance -o site")
            return {name: float(speed) for name, speed in re.findall(r"^run (\w+) ([\d.]+)", Path("site/acceptance.sh").read_text(), re.M)}
        healthy = expected()
        self.railyard("edit site.railyard gpu06:nic3 --unplug --wire-to leaf12 --speed 200 -o site.railyard")
        slow = expected()
        self.assertEqual({name for name in healthy if slow[name] < 0.95 * healthy[name]}, {"rail3", "unit2", "cluster"})
        self.assertAlmostEqual(slow["rail3"] / healthy["rail3"], 0.5, delta=0.05)

    def test_a_dump_without_the_guids_of_ports_draws_a_note(self):
        for guid in ("", "(2c90300000b02)"):
            Path("dump.txt").write_text(f'Switch 8 "S-0002c90300000a01" # "leaf01"\n[1] "H-0002c90300000b01"[1]{guid} # "gpu01 mlx5_0"\n\n'
                                        f'Ca 1 "H-0002c90300000b01" # "gpu01 mlx5_0"\n[1]{guid} "S-0002c90300000a01"[1] # "leaf01"\n')
            self.assertEqual("partition" in self.railyard("import dump.txt -o site.railyard").stderr, not guid)

    def test_opensm_gives_each_port_only_its_tenants_partition(self):
        self.railyard("new leaf-spine --switch qm9700 --servers 4 --servers-per-leaf 2 -o plan.railyard")
        self.railyard("tenants plan.railyard --own red=gpu01 -o plan.railyard")
        self.assertIn("GUID", self.railyard("export plan.railyard --format partitions -o site", check=False).stderr)
        self.railyard("export plan.railyard --format ibsim -o plan.net")
        subnet = os.environ | {"IBSIM_SOCKNAME": f"railyard{os.getpid()}", "OSM_CACHE_DIR": ".", "OSM_TMP_DIR": "."}
        self.start("ibsim", "-n", "-s", "plan.net", env=subnet)
        self.eventually(lambda: subnet["IBSIM_SOCKNAME"] in Path("/proc/net/unix").read_text(), True)

        def ask(*words):
            return run("ibsim-run", *words, env=subnet, timeout=100).stdout
        ask("opensm", "-o", "-f", "opensm.log")
        Path("found.txt").write_text(ask("ibnetdiscover"))
        self.railyard("import found.txt -o site.railyard")
        self.railyard("tenants site.railyard --own red=gpu01,gpu03 --own blue=gpu02 -o site.railyard")
        self.railyard("export site.railyard --format partitions -o site")
        ask("opensm", "-o", "-f", "opensm.log", "-P", "site/partitions.conf")
        keys = {name: set(re.findall(r"0x[0-9a-f]{4}", ask("smpquery", "pkeys", lid))) - {"0x0000"}
                for name, lid in re.findall(r'# "(gpu\d+)[^"]*" lid (\d+)', Path("found.txt").read_text())}
        # A limited member of the default partition can reach only the subnet manager.
        self.assertEqual(keys, {"gpu01": {"0x7fff", "0x8101"}, "gpu02": {"0x7fff", "0x8102"},
                                "gpu03": {"0x7fff", "0x8101"}, "gpu04": {"0x7fff", "0x8100"}})


if __name__ == "__main__":
    need("ansible-inventory", "gc", "ibsim", "opensm", "smpquery")
    main()
